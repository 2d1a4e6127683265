package interp

import (
	"os"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir"
)

// compareOverWorlds gives each parameter a buffer of its own. It returns the kind of
// the first difference, or else "refines" or "inconclusive".
func compareOverWorlds(source, output *ir.Module, name, outName string) (verdict string, d *Difference) {
	f, twin := source.Func(name), output.Func(outName)
	var input Input
	for i := range f.Params() {
		input.Args = append(input.Args, Arg{ParamName(f, i), []Lane{{Kind: Pointer, Buffer: i}}})
		input.Buffers = append(input.Buffers, Buffer{Data: make([]byte, 16)})
	}
	before, after := Load(source, Every), Load(output, One)
	verdict = "inconclusive"
	for input.World = range uint64(200) {
		cover := before.Cover(f, input, Options{Steps: 1 << 16, Events: true})
		if !cover[0].Finished() {
			continue
		}
		got := after.Run(twin, input, Options{Steps: 1 << 18, Seed: input.World, Against: cover})
		if got.End > Undefined {
			continue
		}
		if d := Compare(cover[0], got); d != nil {
			return d.Kind, d
		}
		verdict = "refines"
	}
	return verdict, nil
}

func TestPairs(t *testing.T) {
	src, err := os.ReadFile("testdata/pairs/events.ll")
	if err != nil {
		t.Fatal(err)
	}
	m := parse(t, string(src))
	pairs := expectation.FindAllStringSubmatch(string(src), -1)
	if len(pairs) == 0 {
		t.Fatal("no expectations")
	}
	for _, pair := range pairs {
		want, name := pair[1], pair[2]
		if got, d := compareOverWorlds(m, m, name, name+".out"); got != want {
			t.Errorf("@%s: got %s (%+v), want %s", name, got, d, want)
		}
		if got, d := compareOverWorlds(m, m, name, name); d != nil {
			t.Errorf("@%s against itself: %s: %+v", name, got, d)
		}
	}
}

func TestARuntimeThatAPassBringsInIsNoDifference(t *testing.T) {
	source := parse(t, `declare void @use()
		define linkonce_odr void @inlinable() { call void @use()  ret void }
		define void @f() { ret void }
		define void @g() { call void @inlinable()  ret void }
		define void @h() { ret void }`)
	output := parse(t, `declare void @runtime()
		@stack = external global ptr
		define void @h() { %p = load ptr, ptr @stack  store i8 0, ptr %p  ret void }
		declare void @inlinable()
		define void @f() { call void @runtime()  ret void }
		define void @g() { call void @inlinable()  ret void }`)
	for _, name := range []string{"f", "g", "h"} {
		if got, d := compareOverWorlds(source, output, name, name); got != "inconclusive" {
			t.Errorf("@%s: got %s: %+v", name, got, d)
		}
	}
}

func TestADroppedBodyIsRestored(t *testing.T) {
	source := parse(t, `@table = private constant [2 x i32] [i32 5, i32 6]
		define internal i32 @helper(i64 %i) { %p = getelementptr i32, ptr @table, i64 %i  %r = load i32, ptr %p, !range !0  ret i32 %r }
		define available_externally i32 @lookup(i64 %i) { %r = call i32 @helper(i64 %i)  ret i32 %r }
		define i32 @f() { %r = call i32 @lookup(i64 1)  ret i32 %r }
		!0 = !{i32 5, i32 7}`)
	output := RestoreBodies(source, parse(t, `declare i32 @lookup(i64)
		define internal i32 @helper() { ret i32 0 }
		define i32 @f() { %r = call i32 @lookup(i64 1)  ret i32 %r }
		define i32 @wrong() { %r = call i32 @lookup(i64 0)  ret i32 %r }
		!0 = !{i32 0, i32 1}`))
	for name, want := range map[string]string{"f": "refines", "wrong": WrongValue} {
		if got, d := compareOverWorlds(source, output, "f", name); got != want {
			t.Errorf("@%s: got %s: %+v", name, got, d)
		}
	}
}

func TestLiberties(t *testing.T) {
	m := parse(t, `declare void @use()
		define void @calls() { call void @use()  ret void }
		define [2 x float] @sums() {
		entry:
			br label %loop
		loop:
			%sum = phi float [ 1.0, %entry ], [ %next, %loop ]
			%term = fadd float 1.0e10, 2.0
			%next = fadd float %sum, %term
			br i1 true, label %end, label %loop
		end:
			%one = insertvalue [2 x float] poison, float %term, 0
			%both = insertvalue [2 x float] %one, float %next, 1
			ret [2 x float] %both
		}`)
	for _, allowed := range []bool{false, true} {
		p := Load(m, Every)
		p.Allow(Liberties{ReordersSums: allowed, DropsHandlers: allowed})
		if got := p.Ideal().Run(m.Func("sums"), Input{VScale: 1}, limited); got.result[0].isFree() || got.result[1].isFree() != allowed {
			t.Errorf("with liberties %v: got %s", allowed, got.Result())
		}
		unwinds := false
		for world := range uint64(500) {
			unwinds = unwinds || p.Run(m.Func("calls"), Input{World: world}, Options{Steps: 1000, Events: true}).End == Unwound
		}
		if unwinds == allowed {
			t.Errorf("with liberties %v: unwinds is %v", allowed, unwinds)
		}
	}
}

func TestAVariableThatIsMadeInternalMayBeFolded(t *testing.T) {
	source := parse(t, "@g = global i32 7\ndefine i32 @f() { %r = load i32, ptr @g  ret i32 %r }")
	output := parse(t, "define i32 @f() { ret i32 7 }")
	if got, d := compareOverWorlds(source, output, "f", "f"); got != "refines" {
		t.Errorf("got %s: %+v", got, d)
	}
}

func TestWithoutEventsAnUnknownCallIsUnsupported(t *testing.T) {
	m := parse(t, `declare void @use()
		declare ptr @_Znwm(i64)
		define void @calls() { call void @use()  ret void }
		define void @allocates() { call ptr @_Znwm(i64 1)  ret void }`)
	for name, want := range map[string]string{"calls": "unsupported: a call of @use", "allocates": "unsupported: a call of @_Znwm"} {
		if got := Load(m, Every).Run(m.Func(name), Input{}, limited).Result(); got != want {
			t.Errorf("@%s: got %q, want %q", name, got, want)
		}
	}
}

func TestADifferenceOfProvenanceSaysSo(t *testing.T) {
	m := parse(t, `
		define void @f(ptr %p) {
			%a = alloca i8
			%end = getelementptr i8, ptr %p, i64 16
			%same = icmp eq ptr %end, %a
			ret void
		}
		define void @plain(ptr %p) { ret void }
		define void @out(ptr %p) { unreachable }`)
	if _, d := compareOverWorlds(m, m, "f", "out"); !strings.Contains(d.Caveat, "provenance") {
		t.Errorf("got %+v", d)
	}
	if _, d := compareOverWorlds(m, m, "plain", "out"); d.Caveat != "" {
		t.Errorf("got %+v", d)
	}
}
