package oracle

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/driver"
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
	for folder, specs := range map[string][]string{"amdgpu": {"amdgpu", "amdgpu:gfx803:none", "amdgpu:gfx810", "amdgpu:licm"}, "dxil": {"dxil", "dxil:none"}} {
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
	const shader = `define void @s() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {`
	compute := func(model, body string) string {
		return strings.ReplaceAll(`target triple = "dxil-pc-shadermodel`+model+`-compute"`+"\n"+shader+`
%h = call RAW @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
%p = call ptr @llvm.dx.resource.getpointer(RAW %h, i32 0)
%n = load i32, ptr %p
%c = icmp eq i32 %n, 0
`+body+"\nret void\n}\n", "RAW", `target("dx.RawBuffer", i8, 1, 0)`)
	}
	for _, c := range []struct{ spec, src, want string }{
		{"dxil", "define void @f() {\nret void\n}", `no function with "hlsl.shader"="compute"`},
		{"dxil", strings.Replace(shader, "1,1,1", "2000,1,1", 1) + "\nret void\n}", "hlsl.numthreads"},
		{"dxil", strings.Replace(shader, "()", "(i32 %x)", 1) + "\nret void\n}", "parameters"},
		{"dxil", "target datalayout = \"E\"\n" + shader + "\nret void\n}", "data layout"},
		{"dxil", compute("5.0", ""), "shader model 5.0"},
		{"dxil", compute("6.0", "store i16 1, ptr %p"), "16-bit type"},
		{"dxil", compute("6.6", "store i8 1, ptr %p"), "i8 in a buffer"},
		{"dxil", compute("6.6", "%q = getelementptr i8, ptr %p, i32 %n\nstore i32 1, ptr %q, align 1"), "misaligned"},
		{"dxil", compute("6.6", "%q = select i1 %c, ptr %p, ptr null\nstore i32 1, ptr %q"), "a pointer into a buffer"},
		{"dxil", compute("6.6", "%q = inttoptr i32 %n to ptr\nstore i32 1, ptr %q"), "inttoptr"},
		{"dxil", compute("6.6", "store i32 1, ptr @g") + "@g = external global i32", "the address of @g"},
		{"dxil", compute("6.6", "store i8 1, ptr addrspace(3) @g") + "@g = addrspace(3) global i32 undef", "shared memory"},
		{"dxil", compute("6.6", "%s = call double @llvm.sin.f64(double 1.0)\nstore double %s, ptr %p"), "llvm.sin.f64"},
		{"dxil:none", compute("6.6", "br i1 %c, label %a, label %b\na:\nbr label %b\nb:\nbr i1 %c, label %a, label %z\nz:"), "irreducible"},
		{"dxil:none", compute("6.6", "br i1 %c, label %a, label %z\na:\nbr label %a\nz:"), "no exit"},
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

func TestMemGEPFaultGivesTheValidatorsWords(t *testing.T) {
	src, err := os.ReadFile("testdata/dxil/arrays.ll")
	if err != nil {
		t.Fatal(err)
	}
	v := embeddedTarget(t, "dxil", "dxil-mem-gep").Judge(t.Context(), caseOf(t, string(src)))
	if v.Kind != Invalid || v.Pass != "legalise" || !strings.Contains(v.Title, "Explicit gep type does not match pointee type of pointer operand") {
		t.Errorf("%s: %s", v.Kind, v.Title)
	}
}

// The interpreter does not know these, so each is compared with its value.
func TestHLSLBuiltinsGiveTheirValues(t *testing.T) {
	shader := func(body string) *Case {
		return caseOf(t, strings.ReplaceAll(`target triple = "dxil-pc-shadermodel6.6-compute"
define void @s() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %h = call RAW @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(RAW %h, i32 0)
  `+body+`
  %w = select i1 %holds, i32 7, i32 9
  store i32 %w, ptr %p
  ret void
}`, "RAW", `target("dx.RawBuffer", i8, 1, 0)`))
	}
	for _, c := range []struct{ call, want string }{
		{"float @llvm.dx.fdot.v2f32(<2 x float> <float 2.0, float -3.0>, <2 x float> <float 0.5, float 4.0>)", "fcmp oeq float %r, -11.0"},
		{"i32 @llvm.dx.sdot.v2i32(<2 x i32> <i32 2, i32 -3>, <2 x i32> <i32 5, i32 4>)", "icmp eq i32 %r, -2"},
		{"float @llvm.dx.lerp.f32(float 2.0, float 10.0, float 0.25)", "fcmp oeq float %r, 4.0"},
		{"float @llvm.dx.step.f32(float 2.0, float 2.0)", "fcmp oeq float %r, 1.0"},
		{"float @llvm.dx.step.f32(float 2.0, float 1.0)", "fcmp oeq float %r, 0.0"},
		{"i32 @llvm.dx.sign.f32(float -0.5)", "icmp eq i32 %r, -1"},
		{"i32 @llvm.dx.sign.i64(i64 9)", "icmp eq i32 %r, 1"},
		{"i1 @llvm.dx.any.v2i32(<2 x i32> <i32 0, i32 4>)", "icmp eq i1 %r, true"},
		{"i1 @llvm.dx.all.v2f32(<2 x float> <float 1.0, float -0.0>)", "icmp eq i1 %r, false"},
	} {
		compiled, v := embeddedTarget(t, "dxil").Compile(t.Context(), shader("%r = call "+c.call+"\n%holds = "+c.want).Module)
		if v.Kind == Pass {
			v = judgeOutput(t.Context(), shader("%holds = icmp eq i32 0, 0"), &driver.Output{Code: driver.Shader, Module: compiled})
		}
		if v.Kind != Pass || v.Compared == 0 {
			t.Errorf("%s: %s: %s", c.call, v.Kind, v.Title)
		}
	}
}
