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
		define available_externally void @inlinable() { call void @use()  ret void }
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
