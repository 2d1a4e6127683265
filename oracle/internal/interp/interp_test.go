package interp

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/x448/float16"
	"pgregory.net/rapid"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
)

func parse(t rapid.TB, src string) *ir.Module {
	t.Helper()
	m, err := text.Source{Name: "in", Text: src}.Parse()
	if err == nil {
		err = verify.Module(m)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

var (
	expectation = regexp.MustCompile(`(?m)^; (.*)\ndefine [^@]*@(\w+)`)
	limited     = Options{Steps: 1 << 20}
)

func TestFixtures(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ll")
	checked := 0
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		m := parse(t, string(src))
		for _, e := range expectation.FindAllStringSubmatch(string(src), -1) {
			want := Load(m, Every).Run(m.Func(e[2]), Input{}, limited)
			if got := want.Result() + " " + string(want.Stdout); !strings.HasPrefix(got, e[1]) {
				t.Errorf("%s @%s: got %q, want %q", path, e[2], got, e[1])
			}
			if got := Load(m, One).Run(m.Func(e[2]), Input{}, limited); want.Finished() && Compare(want, got) != nil {
				t.Errorf("%s @%s does not refine itself: %+v", path, e[2], Compare(want, got))
			}
			checked++
		}
	}
	if checked == 0 {
		t.Fatal("no expectations")
	}
}

func TestAReleasedRunLeavesNoTrace(t *testing.T) {
	m := parse(t, `@g = global i8 1
		define [2 x i8] @f() {
			%p = alloca i8
			%fresh = load i8, ptr %p
			%old = load i8, ptr @g
			store i8 5, ptr %p
			store i8 7, ptr @g
			%one = insertvalue [2 x i8] poison, i8 %old, 0
			%both = insertvalue [2 x i8] %one, i8 %fresh, 1
			ret [2 x i8] %both
		}`)
	p := Load(m, Every)
	for range 3 {
		o := p.Run(m.Func("f"), Input{}, limited)
		if got := o.result; got[0] != (cell{bits: 1}) || got[1] != unknown(8, undef) {
			t.Fatalf("got %s", o.Result())
		}
		o.Release()
	}
}

func edgy(width int) *rapid.Generator[uint64] {
	return rapid.Custom(func(t *rapid.T) uint64 {
		centre := rapid.SampledFrom([]uint64{0, 1 << (width - 1), 1 << (width / 2)}).Draw(t, "centre")
		return (centre + uint64(rapid.Int64().Draw(t, "offset"))) & lowBits(width)
	})
}

func TestNarrowAndWideArithmeticAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 64).Draw(t, "width")
		for op := ir.OpAdd; op <= ir.OpXor; op++ {
			x, y := edgy(width).Draw(t, "x"), edgy(width).Draw(t, "y")
			if op.IsShift() {
				y %= uint64(width)
			}
			if op.IsDivision() && y == 0 {
				continue
			}
			narrow, narrowBroken := narrowArith(op, width, x, y)
			if wide, wideBroken := exactArith(op, width, small(x), small(y)); narrow != wide.low || narrowBroken != wideBroken {
				t.Fatalf("%s i%d %d, %d: %d with %b, against %d with %b", op, width, x, y, narrow, narrowBroken, wide.low, wideBroken)
			}
		}
	})
}

func TestWideArithmeticIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(65, 200).Draw(t, "width")
		draw := func(name string) word {
			n := new(big.Int)
			for range rapid.IntRange(1, 4).Draw(t, "digits") {
				n.Lsh(n, 64).Add(n, big.NewInt(int64(edgy(64).Draw(t, name))))
			}
			want := new(big.Int).Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
			if got := wrap(n, width); got.big().Cmp(want) != 0 || got.length() != want.BitLen() {
				t.Fatalf("%v as i%d is %v, not %v", n, width, got.big(), want)
			}
			return wrap(n, width)
		}
		for op := ir.OpAdd; op <= ir.OpXor; op++ {
			x, y := draw("x"), draw("y")
			if holds(ir.SLT, width, x, y) != (x.signed(width).Cmp(y.signed(width)) < 0) || x.less(y) != (x.big().Cmp(y.big()) < 0) {
				t.Fatalf("i%d %v and %v are ordered wrongly", width, x.big(), y.big())
			}
			if op.IsShift() {
				y = small(y.low % uint64(width))
			}
			if op.IsDivision() && y.isZero() {
				continue
			}
			got, gotBroken := wideArith(op, width, x, y)
			if want, wantBroken := exactArith(op, width, x, y); !got.equal(want) || gotBroken != wantBroken {
				t.Fatalf("%s i%d %v, %v: %v with %b, not %v with %b", op, width, x.big(), y.big(), got.big(), gotBroken, want.big(), wantBroken)
			}
		}
	})
}

func TestRoundingMatchesOtherImplementations(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := math.Ldexp(rapid.Float64Range(-2, 2).Draw(t, "fraction"), rapid.IntRange(-160, 130).Draw(t, "exponent"))
		if got, want := formats[ir.Float].round(x), math.Float32bits(float32(x)); got != uint64(want) {
			t.Fatalf("%g as float is %#x, not %#x", x, got, want)
		}
	})
	half := formats[ir.Half]
	for bits := range uint64(0x7c00) {
		value, next := half.decode(bits), half.decode(bits+1)
		if want := float16.Frombits(uint16(bits)).Float32(); value != float64(want) {
			t.Fatalf("half %#x is %g, not %g", bits, value, want)
		}
		if tie := (value + next) / 2; half.encode(tie) != uint64(float16.Fromfloat32(float32(tie))) {
			t.Fatalf("%g as half is %#x", tie, half.encode(tie))
		}
	}
}

// What no alarm may depend on: whatever mode One does, mode Every has covered.
func TestEveryCoversOne(t *testing.T) {
	operations := []string{
		"add", "add nsw", "sub nuw", "mul", "and", "or", "or disjoint", "xor", "shl", "lshr exact", "ashr", "udiv", "urem", "srem",
	}
	rapid.Check(t, func(t *rapid.T) {
		typ := fmt.Sprintf("i%d", rapid.SampledFrom([]int{2, 8, 64, 70}).Draw(t, "width"))
		var body strings.Builder
		for i := range 2 {
			fmt.Fprintf(&body, "%%f%d = freeze T undef\n%%m%[1]d = and T %s, %d\n%%v%[1]d = xor T %%m%[1]d, %[4]d\n", i,
				rapid.SampledFrom([]string{"undef", fmt.Sprintf("%%f%d", i)}).Draw(t, "source"), rapid.Int8().Draw(t, "mask"), rapid.Int8().Draw(t, "bits"))
		}
		for i := 2; i < 5; i++ {
			x, y := rapid.IntRange(0, i-1).Draw(t, "x"), rapid.IntRange(0, i-1).Draw(t, "y")
			if rapid.IntRange(0, 3).Draw(t, "compares") == 0 {
				pred := ir.EQ + ir.Pred(rapid.IntRange(0, 9).Draw(t, "predicate"))
				fmt.Fprintf(&body, "%%c%d = icmp %s T %%v%d, %%v%d\n%%v%[1]d = select i1 %%c%[1]d, T %%v%[3]d, T 1\n", i, pred, x, y)
			} else {
				fmt.Fprintf(&body, "%%v%d = %s T %%v%d, %%v%d\n", i, rapid.SampledFrom(operations).Draw(t, "operation"), x, y)
			}
		}
		m := parse(t, strings.ReplaceAll("define T @f() {\n"+body.String()+"ret T %v4\n}", "T", typ))
		want, one := Load(m, Every).Run(m.Func("f"), Input{}, limited), Load(m, One)
		for seed := uint64(0); seed < 30 && want.Finished(); seed++ {
			if d := Compare(want, one.Run(m.Func("f"), Input{}, Options{Steps: 100, Seed: seed})); d != nil {
				t.Fatalf("%+v\n%s", d, text.Print(m))
			}
		}
	})
}
