package interp

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/irsift/irsift/compiler/ir"
)

const preamble = `@g = global [4 x i16] [i16 1, i16 2, i16 3, i16 4], align 16
declare double @fmod(double, double)
declare float @cbrtf(float)
!0 = !{float 2.5}
`

// Each line of the table is a result in mode Every, and the body of a function that gives it as %r.
func TestNumbers(t *testing.T) {
	table, err := os.ReadFile("testdata/numbers.txt")
	if err != nil {
		t.Fatal(err)
	}
	row := regexp.MustCompile(`(?m)^([^#\n].*?) \| (.*?) \| (.*?)(?: \| (.*))?$`)
	rows := row.FindAllStringSubmatch(string(table), -1)
	if len(rows) != strings.Count(string(table), "%r =") {
		t.Fatalf("only %d rows were read", len(rows))
	}
	for _, r := range rows {
		typ, want, body, attributes := r[1], r[2], r[3], r[4]
		m := parse(t, fmt.Sprintf(preamble+"define %s @f() %s { %s ret %[1]s %%r }", typ, attributes, body))
		f, input := m.Func("f"), Input{VScale: 2}
		cover := Load(m, Every).Ideal().Run(f, input, limited)
		if got := cover.Result(); !strings.Contains(got, " "+want) {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
		for seed := uint64(0); seed < 8 && cover.Finished(); seed++ {
			one := Load(m, One).Run(f, input, Options{Steps: 1 << 20, Seed: seed})
			if d := Compare(cover, one); d != nil || !one.Finished() {
				t.Errorf("%s does not refine itself: %s", body, one.Result())
			}
		}
	}
}

func edgyFloat(f *format) *rapid.Generator[uint64] {
	return rapid.Custom(func(t *rapid.T) uint64 {
		one := uint64(f.bias()) << f.fraction
		centre := rapid.SampledFrom([]uint64{0, 1 << f.fraction, one / 2, one, one, one + 2<<f.fraction, f.infinity()}).Draw(t, "centre")
		sign := rapid.SampledFrom([]uint64{0, f.sign()}).Draw(t, "sign")
		return (sign | centre + uint64(rapid.Int64().Draw(t, "offset"))) & lowBits(f.width)
	})
}

// The arithmetic of the wide formats does not depend on the format, so the hardware can check it in narrow ones.
func TestRealArithmeticMatchesTheHardware(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, f := range []*format{formats[ir.Half], formats[ir.Float], formats[ir.Double]} {
			for range 10 {
				x, y, z := edgyFloat(f).Draw(t, "x"), edgyFloat(f).Draw(t, "y"), edgyFloat(f).Draw(t, "z")
				for name, rule := range floatRules {
					r, got := rounding{format: f}, f.encode(math.NaN())
					if exact := rule.real(r, f.realOf(small(x)), f.realOf(small(y)), f.realOf(small(z))); exact != nil {
						got = r.bitsOf(exact).low
					}
					if want := f.encode(rule.compute(f, f.decode(x), f.decode(y), f.decode(z))); got != want {
						t.Fatalf("%s of %#x, %#x, %#x is %#x, not %#x", name, x, y, z, got, want)
					}
				}
			}
		}
	})
}

func TestDirectedRoundingBracketsTheTrueResult(t *testing.T) {
	f := formats[ir.Float]
	rapid.Check(t, func(t *rapid.T) {
		x := new(big.Float).SetFloat64(math.Ldexp(rapid.Float64Range(-2, 2).Draw(t, "fraction"), rapid.IntRange(-160, 130).Draw(t, "exponent")))
		down, up := f.decode(rounding{f, big.ToNegativeInf}.bitsOf(x).low), f.decode(rounding{f, big.ToPositiveInf}.bitsOf(x).low)
		exact, _ := x.Float64()
		adjacent := down == up || float32(up) == math.Nextafter32(float32(down), float32(math.Inf(1)))
		if down > exact || up < exact || !adjacent || (down == exact) != (up == exact) {
			t.Fatalf("%g lies between %g and %g", exact, down, up)
		}
	})
}

// floatStep returns an operation on %x and %y that gives %r, and one that a compiler may put in its place.
func floatStep(t *rapid.T) (source, output string) {
	pairs := [][2]string{
		{"%p = fmul contract T %x, %y %r = fadd contract T %p, %z", "%r = call T @llvm.fma(T %x, T %y, T %z)"},
		{"%p = fmul contract T %x, %y %r = fsub contract T %z, %p", "%p = fneg T %x %r = call T @llvm.fmuladd(T %p, T %y, T %z)"},
		{"%r = call T @llvm.fmuladd(T %x, T %y, T %z)", "%p = fmul T %x, %y %r = fadd T %p, %z"},
		{"%r = fdiv T %x, %y, !fpmath !0"}, {"%r = call T @llvm.sqrt(T %x), !fpmath !0"}, {"%r = fadd nsz T %x, %y"},
		{"%r = fmul T %x, %y"}, {"%r = fdiv T %x, %y"}, {"%r = frem T %x, %y"}, {"%r = fneg T %x"}, {"%r = fmul T %x, 1.0", "%r = bitcast T %x to T"},
		{"%p = fcmp ole T %x, %y %r = select i1 %p, T %x, T %z"}, {"%p = fcmp une T %x, %y %r = uitofp i1 %p to T"},
		{"%p = call i8 @llvm.fptosi.sat(T %x) %r = sitofp i8 %p to T"}, {"%p = call i16 @llvm.lround(T %x) %r = sitofp i16 %p to T"},
		{"%p = call i1 @llvm.is.fpclass(T %x, i32 408) %r = uitofp i1 %p to T"},
		{"%p = alloca T store T %x, ptr %p %r = load T, ptr %p"}, {"%r = call T @llvm.powi(T %x, i32 -3)"}, {"%r = call T @llvm.ldexp(T %x, i32 -9)"},
		{"%r = call T @llvm.pow(T %x, T 2.0)", "%r = fmul T %x, %x"}, {"%r = call T @llvm.pow(T 8.0, T %x)", "%p = fmul T %x, 3.0 %r = call T @llvm.exp2(T %p)"},
	}
	for name := range strings.FieldsSeq("fabs floor round canonicalize sin cos tan exp log acos cosh") {
		pairs = append(pairs, [2]string{"%r = call T @llvm." + name + "(T %x)"})
	}
	for name := range strings.FieldsSeq("minnum maximum minimumnum copysign pow atan2") {
		pairs = append(pairs, [2]string{"%r = call T @llvm." + name + "(T %x, T %y)"})
	}
	pair := rapid.SampledFrom(pairs).Draw(t, "step")
	if pair[1] == "" {
		return pair[0], pair[0]
	}
	return pair[0], pair[1]
}

// Spans may be loose, but never too tight: a chain of operations covers what a compiler may make of it.
func TestSpansCoverWhatACompilerMayDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := rapid.SampledFrom([]*ir.Type{ir.Half, ir.Float, ir.Double}).Draw(t, "type")
		mode := rapid.SampledFrom([]string{"ieee", "ieee", "preserve-sign", "positive-zero,ieee", "ieee,positive-zero", "dynamic"}).Draw(t, "mode")
		var bodies [2]string
		for i := 3; i < 6; i++ {
			operand := func() string { return fmt.Sprintf("%%v%d", rapid.IntRange(max(0, i-3), i-1).Draw(t, "operand")) }
			names := strings.NewReplacer("%x", fmt.Sprintf("%%v%d", i-1), "%y", operand(), "%z", operand(), "%p", fmt.Sprintf("%%p%d", i), "%r", fmt.Sprintf("%%v%d", i))
			source, output := floatStep(t)
			bodies[0], bodies[1] = bodies[0]+names.Replace(source)+"\n", bodies[1]+names.Replace(output)+"\n"
		}
		var modules [2]*ir.Module
		for i, body := range bodies {
			src := fmt.Sprintf("!0 = !{float 2.5}\ndefine T @f(T %%v0, T %%v1, T %%v2) \"denormal-fp-math\"=%q {\n%sret T %%v5\n}", mode, body)
			modules[i] = parse(t, strings.ReplaceAll(src, "T", typ.String()))
		}
		every, one := Load(modules[0], Every).Ideal(), Load(modules[1], One)
		for seed := range uint64(20) {
			var input Input
			for i := range 3 {
				input.Args = append(input.Args, Arg{"v" + strconv.Itoa(i), []Lane{{Bits: edgyFloat(formats[typ]).Draw(t, "argument")}}})
			}
			want := every.Run(modules[0].Func("f"), input, limited)
			if !want.Finished() {
				t.Fatal(want.Result())
			}
			if d := Compare(want, one.Run(modules[1].Func("f"), input, Options{Steps: 1000, Seed: seed})); d != nil {
				t.Fatalf("%+v of %s, %s, on %x:\n%s\n%s", d, typ, mode, input.Args, bodies[0], bodies[1])
			}
		}
	})
}

// A real machine's vscale, flushing mode, rounding mode and library are not the interpreter's to decide.
func TestOnlyAnIdealMachineIsAsTheIRSays(t *testing.T) {
	for body, want := range map[string]string{
		"%n = call i32 @llvm.vscale.i32() %r = uitofp i32 %n to float":                                                              "unsupported: llvm.vscale",
		"%r = call float @llvm.sin.f32(float 1.0)":                                                                                  "unsupported: llvm.sin",
		"%r = fmul float 0x37D0000000000000, 0x47E0000000000000":                                                                    "float any number from 0 to 0.125",
		`%r = call float @llvm.experimental.constrained.sqrt.f32(float 2.0, metadata !"round.upward", metadata !"fpexcept.ignore")`: "unsupported: a rounding mode",
	} {
		m := parse(t, `define float @f() "denormal-fp-math"="preserve-sign" { `+body+" ret float %r }")
		if got := Load(m, Every).Run(m.Func("f"), Input{VScale: 2}, limited).Result(); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestASpanIsComparedInMemory(t *testing.T) {
	m := parse(t, preamble+`define void @f() { %q = fdiv float 6.0, 3.0, !fpmath !0  store float %q, ptr @g  ret void }`)
	want := Load(m, Every).Run(m.Func("f"), Input{}, limited)
	for bits, allowed := range map[uint32]bool{0x3ffffffa: false, 0x3ffffffb: true, 0x40000002: true, 0x40000003: false} {
		out := parse(t, preamble+fmt.Sprintf("define void @f() { store i32 %d, ptr @g  ret void }", bits))
		if d := Compare(want, Load(out, One).Run(out.Func("f"), Input{}, limited)); (d == nil) != allowed {
			t.Errorf("%#x: got %+v", bits, d)
		}
	}
}
