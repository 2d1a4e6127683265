package oracle

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir/text"
)

func caseOf(t *testing.T, src string) *Case {
	t.Helper()
	c, err := (&File{Source: text.Source{Name: "in", Text: src}}).Case()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func embeddedTarget(t *testing.T, spec string, faults ...string) *Target {
	t.Helper()
	target, err := NewTarget(t.Context(), "embedded:"+spec, Options{Faults: faults})
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func TestBackendsCompileWhatPeopleWrite(t *testing.T) {
	for folder, specs := range map[string][]string{"amdgpu": {"amdgpu", "amdgpu:gfx803:none", "amdgpu:gfx810"}} {
		paths, _ := filepath.Glob("testdata/" + folder + "/*.ll")
		if len(paths) == 0 {
			t.Fatal("no files for ", folder)
		}
		for _, path := range paths {
			src, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			c := caseOf(t, string(src))
			for _, f := range c.Module.Funcs() {
				if c.Entry = f.Name(); f.IsDecl() || f.IsInternal() {
					continue
				}
				for _, spec := range specs {
					if v := embeddedTarget(t, spec).Judge(t.Context(), c); v.Kind != Pass || v.Compared == 0 {
						t.Errorf("@%s on %s: %s: %s\n%s", f.Name(), spec, v.Kind, v.Title, v.Detail)
					}
				}
			}
		}
	}
}

func TestUnsupportedConstructsAreNamed(t *testing.T) {
	kernel := func(body string) string {
		return "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {\n" + body + "\nret void\n}\n"
	}
	for _, c := range []struct{ spec, src, want string }{
		{"amdgpu", "define void @f() {\nret void\n}", "no kernel or shader"},
		{"amdgpu", kernel("%r = atomicrmw add ptr addrspace(1) %p, i32 1 seq_cst"), "atomicrmw"},
		{"amdgpu", kernel("%a = alloca i8, i32 %n, addrspace(5)\nstore ptr addrspace(5) %a, ptr addrspace(1) %p"), "dynamic alloca"},
		{"amdgpu", kernel("store fp128 0xL00000000000000000000000000000000, ptr addrspace(1) %p"), "fp128"},
		{"amdgpu", kernel("call void @other()") + "declare void @other()", "a call of @other"},
		{"amdgpu", kernel("call void @self()") + "define void @self() {\ncall void @self()\ncall void @self()\nret void\n}", "a call of @self"},
		{"amdgpu", kernel("%s = call float @llvm.sin.f32(float 1.0)\nstore float %s, ptr addrspace(1) %p"), "llvm.sin.f32"},
		{"amdgpu", kernel("store ptr @k, ptr addrspace(1) %p"), "the address of @k"},
		{"amdgpu", kernel("store [9999 x i8] zeroinitializer, ptr addrspace(1) %p"), "4096 scalars"},
		{"amdgpu", kernel("store i8 0, ptr addrspace(2) null"), "address space 2"},
	} {
		if v := embeddedTarget(t, c.spec).Judge(t.Context(), caseOf(t, c.src)); v.Kind != Inconclusive || !strings.Contains(v.Title, c.want) {
			t.Errorf("%s: %s: %s, not %q, for\n%s", c.spec, v.Kind, v.Title, c.want, c.src)
		}
	}
}

func TestScratchOffsetFaultNeedsAMergedShader(t *testing.T) {
	src, err := os.ReadFile("testdata/amdgpu/registers.ll")
	if err != nil {
		t.Fatal(err)
	}
	for spec, want := range map[string]string{"amdgpu:gfx900": "frame", "amdgpu:gfx810": ""} {
		if v := embeddedTarget(t, spec, "scratch-offset-sgpr5").Judge(t.Context(), caseOf(t, string(src))); v.Pass != want || v.IsFinding() != (want != "") {
			t.Errorf("%s: %s: %s", spec, v.Kind, v.Title)
		}
	}
}
