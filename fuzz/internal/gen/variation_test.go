package gen

import (
	"fmt"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
)

func modelOf(t *testing.T, source string) *Model {
	m, err := text.Source{Text: source}.Parse()
	if err != nil {
		t.Fatal(err)
	}
	return NewModel(m.Func("f"))
}

func (t *term) spelled() string {
	switch {
	case t.op != nil:
		parts := []string{t.op.name}
		for _, arg := range t.args {
			parts = append(parts, arg.spelled())
		}
		return "(" + strings.Join(parts, " ") + ")"
	case t.literal == nil:
		return string(t.variable)
	case t.name == "":
		return fmt.Sprint(t.number)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s%+d", t.name, t.plus), "+0")
}

const saturating = `define i32 @f(i32 %a, i8 %b, half %h) {
  %wide = sext i8 %b to i32
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %wide)
  %over = extractvalue { i32, i1 } %pair, 1
  %less = fcmp ult half %h, -2.0
  %both = and i1 %over, %less
  %sign = ashr i32 %a, 31
  %edge = xor i32 %sign, 2147483647
  %pick = select i1 %both, i32 %edge, i32 -3
  ret i32 %pick
}`

func TestAComputationIsReadBackAsATerm(t *testing.T) {
	m := modelOf(t, saturating)
	if len(m.results) != 1 {
		t.Fatalf("%d results", len(m.results))
	}
	for depth, want := range map[int]string{
		1: "(select p x -3)",
		5: "(select (and (sadd.with.overflow x (sext n)) (fult f -2)) (xor (ashr x W-1) S-1) -3)",
	} {
		if got := readPiece(m.results[0], depth).root.spelled(); got != want {
			t.Errorf("at depth %d: %s, want %s", depth, got, want)
		}
	}
	if modelOf(t, "define fp128 @f(fp128 %a) {\n  %r = fneg fp128 %a\n  ret fp128 %r\n}") != nil {
		t.Error("a type that no term has makes a model")
	}
}

func TestVariationsKeepTheShapeAndChangeTheTypes(t *testing.T) {
	m, types := modelOf(t, saturating), map[*ir.Type]bool{}
	for seed := range uint64(200) {
		for v := range Generate(FromSeed(seed), Config{Dialect: 22, Model: m, Donor: m}).Entry.Instrs() {
			if v.Op() == ir.OpXor && v.Arg(0).Op() == ir.OpAShr && v.Arg(1).IsConst() {
				types[v.Type()] = true
			}
		}
	}
	for _, want := range []*ir.Type{ir.I32, ir.I16, ir.I64, ir.VectorType(4, ir.I32)} {
		if !types[want] {
			t.Errorf("the shape never came at %s", want)
		}
	}
}

// Each program is the model of the next, as in a campaign.
func TestVariationsAreValidInEveryForm(t *testing.T) {
	for _, config := range []Config{
		{Dialect: 12}, {Dialect: 22, CrashOnly: true}, {Dialect: 14, Layout: gpuLayout, GPU: 8}, {Dialect: 22, Layout: gpuLayout, GPU: 10, Shader: true},
		{Dialect: 22, Compute: true},
	} {
		for seed := range uint64(100) {
			choices := FromSeed(seed)
			config.Model = NewModel(Generate(choices, Config{Dialect: 22, CrashOnly: seed%2 == 0, Scalable: true}).Entry)
			config.Donor = config.Model
			for generation := 0; generation < 5 && config.Model != nil; generation++ {
				p := Generate(choices, config)
				if err := verify.Module(p.Module); err != nil {
					t.Fatalf("%+v, seed %d: %v", config, seed, err)
				}
				config.Model = NewModel(p.Entry)
			}
		}
	}
}
