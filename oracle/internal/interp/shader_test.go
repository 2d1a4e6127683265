package interp

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// edited loads a compute shader with one piece of its text replaced.
func edited(t *testing.T, name, old, now string, mode Mode) *Program {
	t.Helper()
	src, err := os.ReadFile("testdata/compute/" + name)
	if err != nil || !strings.Contains(string(src), old) {
		t.Fatalf("%s has no %q: %v", name, old, err)
	}
	return Load(parse(t, strings.Replace(string(src), old, now, 1)), mode)
}

// shade runs three threads, with t1 holding the pairs (1, 2), (3, 4) and (5, 6).
func shade(p *Program, entry string) *Outcome {
	input := Input{Items: 3, Buffers: make([]Buffer, firstSRV+2)}
	input.Buffers[2].Data = make([]byte, 24)
	for n := range byte(6) {
		input.Buffers[firstSRV+1].Data = append(input.Buffers[firstSRV+1].Data, n+1, 0, 0, 0)
	}
	return p.Run(p.Module().Func(entry), input, limited)
}

func TestComputeShaderRunsEachThread(t *testing.T) {
	o := shade(edited(t, "source.ll", "", "", Every), "main")
	if d, _ := o.CompareBuffer(2, []byte{0: 3, 8: 7, 12: 1, 16: 11, 20: 2, 23: 0}); !o.Finished() || d != nil {
		t.Errorf("%s: %+v", o.Result(), d)
	}
}

func TestDXILIsComparedWithItsSource(t *testing.T) {
	want := shade(edited(t, "source.ll", "", "", Every), "main")
	for _, c := range []struct{ entry, old, now, kind string }{
		{"main", "", "", ""},
		{"bound", "", "", ""},
		{"main", "add i32 %a, %b", "sub i32 %a, %b", WrongValue},
		{"main", "!{i32 1, i32 8}", "!{i32 1, i32 4}", WrongValue},
		{"main", "i32 undef, i8 3)", "i32 undef, i8 1)", WrongValue},
		{"main", "shl i32 %id, 3", "shl i32 %id, 4", NewUndefined},
		{"main", "i8 1, i32 0, i32 2", "i8 1, i32 0, i32 0", NewUndefined},
		{"bound", "{ i32 12, i32 8 }", "{ i32 12, i32 4 }", WrongValue},
		{"bound", "%y, i8 3", "%y, i8 1", WrongValue},
	} {
		got, kind := shade(edited(t, "dxil.ll", c.old, c.now, One), c.entry), ""
		if d := Compare(want, got); d != nil {
			kind = d.Kind
		}
		if kind != c.kind || got.End == Unsupported {
			t.Errorf("@%s with %q: got %q (%s), want %q", c.entry, c.now, kind, got.Result(), c.kind)
		}
	}
}

func TestHowSourcesEnd(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{"shl i32 %id, 3", "shl i32 %id, 4", "undefined behaviour: 8 bytes at offset 32 are outside"},
		{"shl i32 %id, 3", "shl i32 %id, 2", "undefined behaviour: two work-items race"},
		{"shl i32 %id, 3", "mul i32 %id, 9", "undefined behaviour: the offset 9 in a resource is not aligned"},
		{"%id, i32 4)", "%id, i32 8)", "undefined behaviour: an access crosses the end"},
		{"store i32 100, ptr @calls", "store i32 100, ptr %pair", "undefined behaviour: a constant is written"},
		{"i32 2, i32 1, ptr null", "i32 2, i32 2, ptr null", "undefined behaviour: the register u3 in space 0 is outside its range"},
		{"i32 2, i32 1, ptr null", "i32 2, i32 0, ptr null", "unsupported: the register u1 in space 0, as the input has no buffer &1"},
		{"(i32 0, i32 1, i32 1", "(i32 4, i32 1, i32 1", "unsupported: the register t1 in space 4"},
		{"ret void", `store target("dx.RawBuffer", i8, 1, 0) %out, ptr @kept` + "\nret void", "void"},
		{"ret void", `store target("dx.RawBuffer", i8, 1, 0) %out, ptr @calls` + "\nret void", "unsupported: a handle in memory"},
		{"ret void", `load target("dx.RawBuffer", i8, 1, 0), ptr @kept` + "\nret void", "unsupported: a handle in memory"},
	} {
		if got := shade(edited(t, "source.ll", c.old, c.now, Every), "main").Result(); !strings.HasPrefix(got, c.want) {
			t.Errorf("with %q: got %q, want %q", c.now, got, c.want)
		}
	}
}

func TestBindings(t *testing.T) {
	for _, c := range []struct {
		file, entry, old, now string
		want                  []int
	}{
		{"source.ll", "main", "", "", []int{2, 9}},
		{"source.ll", "main", "i32 2, i32 1, ptr null", "i32 2, i32 undef, ptr null", []int{1, 2, 9}},
		{"dxil.ll", "main", "", "", []int{1, 2, 9}},
		{"dxil.ll", "bound", "", "", []int{1, 2, 9}},
	} {
		var got []int
		p := edited(t, c.file, c.old, c.now, Every)
		for _, b := range p.Bindings(p.Module().Func(c.entry)) {
			got = append(got, b.Buffer)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s @%s binds %v, not %v", c.file, c.entry, got, c.want)
		}
	}
}

func TestDXILArithmetic(t *testing.T) {
	const (
		nan, denormal = "0x7FF8000000000000", "0x36A0000000000000"
		// The product is 1 + 2^-11 + 2^-24, of which rounding loses the last term.
		inexact = "0x3FF0010000000000 0x3FF0010000000000 0xBFF0020000000000"
	)
	for _, c := range []struct {
		opcode                     int
		typ, operands, after, want string
	}{
		{6, "float", "-2.0", "", "float 2 "}, {7, "half", "2.0", "", "half 1 "},
		{8, "float", nan, "", "i1 true"}, {9, "float", nan, "", "i1 false"},
		{10, "float", denormal, "", "i1 true"}, {11, "float", denormal, "", "i1 false"},
		{22, "float", "-1.25", "", "float 0.75 "}, {24, "float", "9.0", "", "float 3 "},
		{26, "float", "2.5", "", "float 2 "}, {27, "float", "-2.5", "", "float -3 "},
		{28, "float", "2.25", "", "float 3 "}, {29, "float", "-2.75", "", "float -2 "},
		{30, "i16", "2", "", "i16 16384"}, {31, "i64", "-1", "", "i32 64"},
		{32, "i32", "24", "", "i32 3"}, {33, "i64", "24", "", "i32 59"}, {34, "i32", "-25", "", "i32 27"},
		{35, "float", nan + " 1.0", "", "float 1 "}, {36, "double", "2.0 1.0", "", "double 1 "},
		{37, "i32", "-1 1", "", "i32 1"}, {38, "i32", "-1 1", "", "i32 -1"}, {39, "i32", "-1 1", "", "i32 -1"}, {40, "i32", "-1 1", "", "i32 1"},
		{46, "float", inexact, "", "float any number from 0 to 5.960464477539063e-08"}, {46, "float", inexact, ", !dx.precise !{i32 1}", "float 0 "},
		{47, "double", "2.0 3.0 1.0", "", "double 7 "}, {48, "i32", "-2 3 1", "", "i32 -5"}, {49, "i64", "2 3 1", "", "i64 7"},
		{51, "i32", "4 36 240", "", "i32 -1"}, {51, "i32", "32 0 -1", "", "i32 0"}, {51, "i32", "8 28 -2147483648", "", "i32 -8"},
		{52, "i32", "4 4 496", "", "i32 15"}, {52, "i32", "8 28 -1", "", "i32 15"},
		{13, "float", "1.0", "", "unsupported: the DXIL opcode 13"},
	} {
		result, args, params := strings.Fields(c.want)[0], "", ""
		if result == "unsupported:" {
			result = c.typ
		}
		for operand := range strings.FieldsSeq(c.operands) {
			args, params = args+", "+c.typ+" "+operand, params+", "+c.typ
		}
		m := parse(t, fmt.Sprintf("declare %s @dx.op.x(i32%s)\ndefine %[1]s @f() {\n%%r = call %[1]s @dx.op.x(i32 %[3]d%s)%s\nret %[1]s %%r\n}",
			result, params, c.opcode, args, c.after))
		if got := Load(m, Every).Run(m.Func("f"), Input{}, limited).Result(); !strings.HasPrefix(got+" ", c.want) {
			t.Errorf("opcode %d of %s: got %q, want %q", c.opcode, c.operands, got, c.want)
		}
	}
}
