package verify_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
)

func parse(t *testing.T, src string) *ir.Module {
	t.Helper()
	m, err := text.Source{Name: "in", Text: src}.Parse()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestInvalid(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/invalid.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		broken, ok := errors.AsType[*verify.Error](verify.Module(parse(t, string(file.Data))))
		if !ok || !strings.Contains(broken.Cause, file.Name) || broken.Pos == 0 {
			t.Errorf("want %q with a position, got %+v", file.Name, broken)
		}
	}
}

// unitless has debug info that breaks a rule, as its definition is in no unit.
const unitless = `define void @f() !dbg !0 { ret void } !0 = distinct !DISubprogram()
	!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2) !2 = !DIFile(filename: "a", directory: "") !named = !{!1} `

// Each pair is valid for some release, and only its first keeps a rule that others have.
func TestLikeKeepsWhatTheModuleKept(t *testing.T) {
	for _, pair := range [][2]string{
		{"define i8 @f(i8* %p) { %x = load i8, i8* %p ret i8 %x }", "define i8 @f(i16* %p) { %x = load i8, i16* %p ret i8 %x }"},
		{"define void @f() { %p = alloca i8 call void @llvm.lifetime.end(ptr %p) ret void }", "define void @f(ptr %p) { call void @llvm.lifetime.end(ptr %p) ret void }"},
		{`target triple = "amdgcn--" define void @f() { alloca i8, addrspace(5) ret void }`, `target triple = "amdgcn--" define void @f() { alloca i8 ret void }`},
		{"@g = thread_local global i8 0 define void @f() { call ptr @llvm.threadlocal.address(ptr @g) ret void }", "define void @f() { call ptr @llvm.threadlocal.address(ptr null) ret void }"},
		{"define void @f() convergent { call token @llvm.experimental.convergence.entry() ret void }", "define void @f() { call token @llvm.experimental.convergence.entry() ret void }"},
		{`define void @f() gc "shadow-stack" { %p = alloca ptr call void @llvm.gcroot(ptr %p, ptr null) ret void }`, "define void @f() { %p = alloca ptr call void @llvm.gcroot(ptr %p, ptr null) ret void }"},
		{"define void @f() { %p = alloca i8 call void (...) @llvm.localescape(ptr %p) call ptr @llvm.localrecover(ptr @f, ptr null, i32 0) ret void }", "define void @f() { call ptr @llvm.localrecover(ptr @f, ptr null, i32 0) ret void }"},
		{unitless + "!llvm.dbg.cu = !{!1}", unitless},
		{"define void @f() { call void @f() ret void }", "define void @f() { call void @f(i8 1) ret void }"},
	} {
		strict, lax := parse(t, pair[0]), parse(t, pair[1])
		if err := errors.Join(verify.Module(lax), verify.Like(lax).Module(lax), verify.Like(strict).Module(strict)); err != nil {
			t.Errorf("%s: %v", pair[1], err)
		}
		if verify.Like(strict).Module(lax) == nil {
			t.Errorf("a checker like %s accepts %s", pair[0], pair[1])
		}
	}
}

func TestUnreachableCodeNeedsNoDominance(t *testing.T) {
	if err := verify.Module(parse(t, "define void @f() { ret void\ndead: %a = add i8 %b, 1\n %b = add i8 %a, %b\n br label %dead }")); err != nil {
		t.Error(err)
	}
}

// chain repeats a line that has its number as %[1]d, and the next as %[2]d.
func chain(line string, n int) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, line+"\n", i, i+1)
	}
	return all.String()
}

func TestAliasChainsHaveALimit(t *testing.T) {
	for n, want := range map[int]bool{2000: true, 2001: false} {
		for _, src := range []string{
			chain("@a%d = alias i8, ptr @a%d", n) + fmt.Sprintf("@a%d = global i8 0", n),
			chain("@a%[2]d = alias i8, ptr @a%[1]d", n) + "@a0 = global i8 0",
		} {
			if err := verify.Module(parse(t, src)); (err == nil) != want || !want && !strings.Contains(err.Error(), "limit of 2000") {
				t.Errorf("%d aliases: %v", n, err)
			}
		}
	}
}

func TestInliningIsFollowedToItsEnd(t *testing.T) {
	const n = 3000
	module := func(last string) *ir.Module {
		return parse(t, "define void @f() !dbg !9000 { ret void, !dbg !0 }\n!llvm.dbg.cu = !{!9002}\n"+
			"!9000 = distinct !DISubprogram(unit: !9002)\n!9001 = distinct !DISubprogram(unit: !9002)\n!9002 = distinct !DICompileUnit(file: null)\n"+
			chain("!%d = !DILocation(scope: !9001, inlinedAt: !%d)", n)+fmt.Sprintf("!%d = !DILocation(%s)", n, last))
	}
	strict := verify.Like(module("scope: !9000"))
	for _, last := range []string{"scope: !9001", "scope: !9000, inlinedAt: !0"} {
		if err := strict.Module(module(last)); err == nil || !strings.Contains(err.Error(), "another function's subprogram") {
			t.Errorf("%s: %v", last, err)
		}
	}
}

func TestDeletedOperand(t *testing.T) {
	m := parse(t, "define i8 @f() { %a = add i8 1, 1 ret i8 %a }")
	m.Func("f").Entry().RemoveIf(func(v *ir.Value) bool { return v.Op() == ir.OpAdd })
	if err := verify.Module(m); err == nil || !strings.Contains(err.Error(), "not in this function") {
		t.Errorf("got %v", err)
	}
}
