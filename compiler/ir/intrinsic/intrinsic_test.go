package intrinsic

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
)

// sample is a call of an intrinsic, of which only the types and literals matter.
type sample struct {
	row     *Row
	release ir.Dialect
	types   []*ir.Type // the result, then the parameters
	literal int
	callee  string
}

var (
	predicatedFloat = regexp.MustCompile(`^vp.*\.(f[^s]|fsub|is\.fp|copysign|m..num|m..imum|sqrt|ceil|r?int|nearbyint|round)`)

	sampleInts   = []*ir.Type{ir.I64, ir.I32, ir.VectorType(4, ir.I32), ir.VectorType(4, ir.I64)}
	sampleFloats = []*ir.Type{ir.Float, ir.Double, ir.VectorType(4, ir.Float), ir.VectorType(4, ir.Double)}
)

// candidates lists types for a variable, with those first that suit the row's name.
func candidates(r *Row, variable byte, pointer *ir.Type) []*ir.Type {
	all := slices.Concat(sampleInts, sampleFloats)
	if predicatedFloat.MatchString(r.Name) {
		all = slices.Concat(sampleFloats, sampleInts)
	}
	all = append(all, pointer, ir.VectorType(4, pointer), ir.VectorType(4, ir.I1), ir.VectorType(840, ir.I8))
	if strings.Contains(r.Name, "histogram") && variable == 'V' {
		all = []*ir.Type{ir.VectorType(4, pointer)}
	}
	return slices.DeleteFunc(all, func(t *ir.Type) bool { return !admits(variable, t) })
}

// instance returns the type that a pattern stands for.
func (p *pattern) instance(types *binding, pointer *ir.Type) *ir.Type {
	of := types[p.variable]
	switch p.kind {
	case fixedType:
		return p.fixed
	case anyPointer:
		return pointer
	case overloaded:
		return of
	case laneOf:
		return of.Scalar()
	case boolOf, maskOf:
		return of.WithScalar(ir.I1)
	case partOf:
		return ir.VectorType(max(of.Len()/p.parts, 1), of.Scalar())
	}
	var fields []*ir.Type
	for _, field := range p.fields {
		fields = append(fields, field.instance(types, pointer))
	}
	return ir.StructType(fields, false)
}

// pointerFor returns a pointer to what the row accesses, which typed pointers must name.
func pointerFor(r *Row, release ir.Dialect) *ir.Type {
	switch {
	case !release.TypedPointers():
		return ir.Ptr
	case slices.Contains([]string{"masked.load", "masked.store", "vp.load", "vp.store"}, r.Name):
		return ir.PointerType(ir.VectorType(4, ir.I32), 0)
	case strings.HasPrefix(r.Name, "masked.") || strings.HasPrefix(r.Name, "vp.") || strings.HasPrefix(r.Name, "matrix."):
		return ir.PointerType(ir.I32, 0)
	}
	return ir.PointerType(ir.I8, 0)
}

// rightSample searches for a call that the row accepts.
func rightSample(t *testing.T, r *Row, release ir.Dialect) sample {
	f, pointer := r.formOf(release), pointerFor(r, release)
	bindings := []binding{{}}
	for _, variable := range f.overloads {
		var longer []binding
		for _, b := range bindings {
			for _, b[variable] = range candidates(r, variables[variable], pointer) {
				longer = append(longer, b)
			}
		}
		bindings = longer
	}
	for _, b := range bindings {
		s := sample{row: r, release: release, types: []*ir.Type{f.result.instance(&b, pointer)}}
		for _, p := range f.params {
			s.types = append(s.types, p.instance(&b, pointer))
		}
		s.callee = s.spell()
		for _, s.literal = range []int{1, 0, 2} {
			if s.refusal(t) == nil {
				return s
			}
		}
	}
	t.Fatalf("%s accepts no call", r.Name)
	return sample{}
}

func (s sample) spell() string {
	var args []*ir.Value
	for _, t := range s.types[1:] {
		args = append(args, ir.Poison(t))
	}
	return s.row.Call(new(ir.Module), s.release, s.types[0], args...).Callee()
}

// source returns a declaration, and a function that makes the call.
func (s sample) source() string {
	f, callee := s.row.formOf(s.release), s.callee
	strs := map[string]string{"rounding": `!"round.tonearest"`, "exceptions": `!"fpexcept.ignore"`, "predicate": `!"ult"`, "metadata": "!0"}
	var params, args, types []string
	for i, t := range s.types[1:] {
		arg := fmt.Sprint("%a", i)
		switch p := f.params[i]; {
		case t == ir.Metadata:
			arg = strs[p.name]
		case p.literal && t.IsInt():
			arg = fmt.Sprint(s.literal & (1<<min(t.Bits(), 8) - 1))
		case p.literal:
			arg = "zeroinitializer"
		case t.IsPointer() && s.row.Name == "threadlocal.address":
			arg = "@local"
		case t == pointerFor(Named("memcpy"), s.release):
			arg = "align 1 %object"
		default:
			params = append(params, t.String()+" "+arg)
		}
		args, types = append(args, t.String()+" "+arg), append(types, t.String())
	}
	if f.variadic {
		types = append(types, "...")
	}
	return fmt.Sprintf("declare %[1]s @%[2]s(%[3]s)\ndefine void @call.%[2]s(%[4]s) strictfp {\n%%object = alloca i8\n"+
		"call %[1]s (%[3]s) @%[2]s(%[5]s) strictfp\nret void\n}\n",
		s.types[0], callee, strings.Join(types, ", "), strings.Join(params, ", "), strings.Join(args, ", "))
}

const preamble = "@local = thread_local global i8 0\n!0 = !{!1}\n!1 = distinct !{!1, !2}\n!2 = distinct !{!2}\n"

func (s sample) refusal(t *testing.T) error {
	m, err := text.Source{Text: preamble + s.source()}.Parse()
	if err != nil {
		t.Fatal(err, s.source())
	}
	return s.row.Check(m.Func("call." + s.callee).Entry().Instrs()[1])
}

// read returns what a release prints of a module, or its complaints.
func read(t *testing.T, release ir.Dialect, samples []sample) (printed, complaints string) {
	source := preamble
	for _, s := range samples {
		source += s.source()
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), fmt.Sprint("llvm-as-", release))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(source), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", stderr.String() + err.Error()
	}
	cmd = exec.CommandContext(t.Context(), fmt.Sprint("llvm-dis-", release))
	cmd.Stdin = &stdout
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(output), ""
}

func forEachRelease(t *testing.T, test func(*testing.T, ir.Dialect)) {
	for _, release := range []ir.Dialect{14, 19, 22} {
		t.Run(fmt.Sprint(release), func(t *testing.T) {
			_, err := exec.LookPath(fmt.Sprint("llvm-as-", release))
			if err != nil && os.Getenv("CI") == "true" && release != 19 {
				t.Fatal(err)
			} else if err != nil {
				t.Skip(err)
			}
			test(t, release)
		})
	}
}

// LLVM gives attributes to the intrinsics that it knows, and renames those that are misspelled.
func TestEachReleaseKnowsItsRows(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release ir.Dialect) {
		var samples []sample
		for r := range All() {
			// A release that lacks these takes them for an intrinsic whose name they start with.
			mistaken := r.Name == "vp.load.ff" || strings.Contains(r.Name, "last.active") || strings.Contains(r.Name, ".splice.")
			if r.Since <= release || !mistaken {
				samples = append(samples, rightSample(t, r, release))
			}
		}
		printed, complaints := read(t, release, samples)
		if complaints != "" {
			t.Fatal(complaints)
		}
		for _, s := range samples {
			known := regexp.MustCompile(`(?m)^declare .* @` + regexp.QuoteMeta(s.callee) + `\(.*\) #\d+$`).MatchString(printed)
			upgraded := s.row.Name == "vector.splice" && release >= 22 // to vector.splice.left or right
			if want := s.row.Since <= release; known != want && !upgraded {
				t.Errorf("@%s: known is %v, want %v", s.callee, known, want)
			}
		}
	})
}

// Each type of each right call is changed in turn. What we then refuse, LLVM must refuse too.
func TestEachReleaseRefusesWrongTypes(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release ir.Dialect) {
		var batches [10][]sample // by the place of the wrong type
		for r := range All() {
			right := rightSample(t, r, release)
			for i := range right.types {
				wrong := right
				wrong.types = slices.Clone(right.types)
				wrong.types[i] = ir.ArrayType(1, ir.I8)
				free := i > 0 && r.formOf(release).params[i-1].variable == strings.Index(variables, "T") && r.Name != "ssa.copy"
				refusal := wrong.refusal(t)
				if (refusal == nil) != free {
					t.Errorf("%s: got %v", wrong.source(), refusal)
				}
				if !free && r.Since <= release && !isRewritten(r, release) {
					batches[i] = append(batches[i], wrong)
				}
			}
		}
		for _, batch := range batches {
			_, complaints := read(t, release, batch)
			refused := map[*Row]bool{} // not by name, which LLVM may respell
			for _, name := range regexp.MustCompile(`llvm\.[\w.]+`).FindAllString(complaints, -1) {
				refused[Named(ir.IntrinsicBase(name))] = true
			}
			for _, s := range batch {
				if !refused[s.row] {
					t.Errorf("LLVM accepts @%s with the types %v", s.callee, s.types)
				}
			}
		}
	})
}

// isRewritten reports whether a release replaces calls as it reads, before it checks their types.
func isRewritten(r *Row, release ir.Dialect) bool {
	return release >= 22 && r.Name == "vector.splice"
}

func TestRefusals(t *testing.T) {
	for call, want := range map[string]string{
		"i8 @llvm.scmp.i8.f32(float 0.0, float 0.0)":                             ErrType.Error(),
		"i8 @llvm.scmp.i8.i8(i8 0, float 0.0)":                                   ErrType.Error(),
		"i8 @llvm.scmp.i8.v2i8(<2 x i8> poison, <2 x i8> poison)":                ErrType.Error(),
		"i1 @llvm.scmp.i1.i8(i8 0, i8 0)":                                        "needs a result of at least two bits",
		"i8 @llvm.smul.fix.i8(i8 0, i8 0, i32 8)":                                "needs a scale that fits its type",
		"i8 @llvm.umul.fix.i8(i8 0, i8 0, i32 8)":                                "<nil>",
		"i8 @llvm.abs.i8(i8 0, i1 undef)":                                        "must be a literal",
		"i8 @llvm.ctlz.i8(i8 0)":                                                 "<nil>",
		"<2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> poison, i64 1)":        "needs a part that lies in the vector, at a multiple of its length",
		"<2 x i8> @llvm.experimental.vector.reverse.v2i8(<2 x i8> poison)":       "<nil>",
		"<4 x i8> @llvm.matrix.transpose.v4i8(<4 x i8> poison, i32 2, i32 3)":    "needs as many lanes as its rows and columns make",
		"<3 x i8> @llvm.vector.interleave2.v3i8(<1 x i8> undef, <1 x i8> undef)": ErrType.Error(),
	} {
		m, err := text.Source{Text: "define void @f() { call " + call + " ret void }"}.Parse()
		if err != nil {
			t.Fatal(err)
		}
		v := m.Func("f").Entry().Instrs()[0]
		if got := fmt.Sprint(Named(v.Intrinsic()).Check(v)); !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
}
