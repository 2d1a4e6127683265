package dxil

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir/text"
)

// edit holds pairs of a piece of testdata/shader.ll and what replaces it.
type edit []string

func code(lines string) edit { return edit{"; code", strings.ReplaceAll(lines, " / ", "\n")} }

func (e edit) and(more ...string) edit { return slices.Concat(e, more) }

func (e edit) with(symbols string) edit { return e.and("; symbols", symbols) }

func (e edit) flags(flags int) edit { return e.and("i64 16,", fmt.Sprintf("i64 %d,", flags)) }

func (e edit) model(minor int) edit {
	return e.and("i32 6, i32 2}", fmt.Sprintf("i32 6, i32 %d}", minor))
}

// bound makes the handles as shader model 6.6 does.
func (e edit) bound(minor int) edit {
	const from = "call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind "
	const annotate = ", i1 false)\n%%%s = call %%dx.types.Handle @dx.op.annotateHandle(i32 216, %%dx.types.Handle %%%s, %%dx.types.ResourceProperties %s"
	return e.model(minor).and(
		"%raw = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false",
		"%u0 = "+from+"{ i32 0, i32 0, i32 0, i8 1 }, i32 0"+fmt.Sprintf(annotate, "raw", "u0", "{ i32 4107, i32 0 }"),
		"%table = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 3, i1 false",
		"%t3 = "+from+"{ i32 3, i32 3, i32 0, i8 0 }, i32 3"+fmt.Sprintf(annotate, "table", "t3", "{ i32 12, i32 8 }"),
		"declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)",
		"declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)\n"+
			"declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)")
}

func (e edit) source(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/shader.ll")
	if err != nil {
		t.Fatal(err)
	}
	src := string(data)
	for pair := range slices.Chunk(e, 2) {
		if !strings.Contains(src, pair[0]) {
			t.Fatalf("the shader has no %q", pair[0])
		}
		src = strings.Replace(src, pair[0], pair[1], 1)
	}
	return src
}

func (e edit) validate(t *testing.T) []Violation {
	t.Helper()
	m, err := text.Source{Name: "in", Text: e.source(t)}.Parse()
	if err != nil {
		t.Fatal(err)
	}
	return Validate(m)
}

func unary(function, typ string, opcode string) edit {
	return code(fmt.Sprintf("call %s @dx.op.%s(i32 %s, %[1]s undef)", typ, function, opcode)).with(fmt.Sprintf("declare %s @dx.op.%s(i32, %[1]s)", typ, function))
}

// rowLoad declares b3 too, whose handle is %constants.
func rowLoad(handle string) edit {
	const row = "%dx.types.CBufRet.i32"
	return code("%constants = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 3, i1 false) / "+
		"call "+row+" @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle "+handle+", i32 0)").
		with("declare "+row+" @dx.op.cbufferLoadLegacy.i32(i32, %dx.types.Handle, i32)").
		and("%pair = ", row+" = type { i32, i32, i32, i32 }\n%pair = ", "!{!3, !4, null,", "!{!3, !4, !3,")
}

var (
	typedStore = edit{"i32 1, i32 11,", "i32 1, i32 10,"}
	element    = code("%p = getelementptr [3 x i32], [3 x i32]* %array, i32 0, i32 2 / store i32 0, i32* %p")
	wideSave   = code("call void @dx.op.rawBufferStore.i64(i32 140, %dx.types.Handle %raw, i32 0, i32 undef, i64 1, i64 undef, i64 undef, i64 undef, i8 1, i32 8)").
			with("declare void @dx.op.rawBufferStore.i64(i32, %dx.types.Handle, i32, i32, i64, i64, i64, i64, i8, i32)").flags(16 | 1<<20)
	lifetime = code("%p = bitcast [3 x i32]* %array to i8* / call void @llvm.lifetime.start.p0i8(i64 12, i8* %p)").
			with("declare void @llvm.lifetime.start.p0i8(i64, i8*)")
	vector  = code("%v = insertelement <2 x i32> undef, i32 %x, i32 0")
	doubles = code("fmul double 1.0, 2.0")
)

const storedValues = "i32 %x, i32 undef, i32 undef, i32 undef, i8 1"

// cases has, for each rule, an edit that breaks it and a like one that breaks none.
var cases = []struct {
	rule              rule
	refused, accepted edit
}{
	{gepPointee, code("%p = getelementptr i32, [3 x i32]* %array, i32 1 / store i32 0, i32* %p"), element},
	{gepPointee, code("%p = getelementptr i32, i32* %array, i32 1"), element},
	{accessPointee, code("store i32 0, [3 x i32]* %array"), element},
	{accessPointee, code("load i32, i32* %array"), element},
	{invalidBitcode, code("%a = add i32 %b, 1 / %b = add i32 1, 1"), code("%b = add i32 1, 1 / %a = add i32 %b, 1")},
	{invalidBitcode, code("call void @f(i32* %array)").with("define void @f(i32*) {\nret void\n}"),
		code("call void @f([3 x i32]* %array)").with("define void @f([3 x i32]*) {\nret void\n}")},
	{invalidBitcode, code("select i1 %c, i32* %array, i32* null"), code("select i1 %c, [3 x i32]* %array, [3 x i32]* null")},

	{notAllowed, edit{"ret void", "unreachable"}, nil},
	{notAllowed, code("insertvalue %pair zeroinitializer, i32 1, 0"), nil},
	{notAllowed, code("ptrtoint [3 x i32]* %array to i32"), nil},
	{notAllowed, code("inttoptr i32 %x to i32*"), nil},
	{notAllowed, code("fneg float 1.0"), code("fsub float -0.0, 1.0")},
	{notAllowed, code("freeze i32 %x"), nil},
	{notAllowed, vector.bound(8), vector.bound(9)},
	{readsUndef, code("select i1 %c, i32 %x, i32 undef"), code("br label %next / next: / phi i32 [ undef, %entry ]")},
	{readsUndef, code("store i32 0, i32* undef"), code("store [3 x i32] undef, [3 x i32]* %array")},
	{readsUndef, code("add i32 poison, 1"), unary("unary.i32", "i32", "30")},
	{outOfBounds, element.and("i32 0, i32 2", "i32 0, i32 3"), element},
	{outOfBounds, element.and("i32 0, i32 2", "i32 0, i32 -1"), element.and("i32 0, i32 2", "i32 1, i32 %x")},
	{outOfBounds, element.and("store i32 0, i32* %p", "getelementptr i32, i32* %p, i32 1"), element.and("store i32 0, i32* %p", "getelementptr i32, i32* %p, i32 0")},
	{outOfBounds, code("%s = alloca %pair / getelementptr %pair, %pair* %s, i32 1, i32 0"), code("%s = alloca %pair / getelementptr %pair, %pair* %s, i32 0, i32 1")},
	{pointerBitCast, code("bitcast [3 x i32]* %array to i32*"), code("bitcast [3 x i32]* %array to [3 x float]*")},
	{structBitCast, code("bitcast [3 x i32]* %array to { i32, i32, i32 }*"), code("bitcast i32 %x to float")},
	{signedByZero, code("sdiv i32 %x, 0"), code("sdiv i32 0, %x")},
	{unsignedByZero, code("udiv i32 %x, 0"), code("udiv i32 %x, 1")},
	{badExtractValue, code("extractvalue %pair zeroinitializer, 0"),
		code("%r = cmpxchg i32 addrspace(3)* @g, i32 0, i32 1 seq_cst seq_cst / extractvalue { i32, i1 } %r, 0").with("@g = addrspace(3) global i32 undef")},
	{structUser, code("select i1 %c, %dx.types.ResRet.i32 %loaded, %dx.types.ResRet.i32 %loaded"), code("extractvalue %dx.types.ResRet.i32 %loaded, 3")},
	{structUser, code("alloca %dx.types.ResRet.i32"), code("alloca %pair")},

	{illegalOpcode, unary("unary.f32", "float", "1000"), unary("unary.f32", "float", "13")},
	{illegalFunction, unary("unary.i32", "i32", "31"), unary("unaryBits.i32", "i32", "31")},
	{illegalFunction, unary("unary.i32", "i32", "118"), unary("waveReadLaneFirst.i32", "i32", "118")},
	{badOverload, unary("unary.f64", "double", "24").flags(20), unary("unary.f64", "double", "6").flags(20)},
	{badSignature, unary("unary.f32", "i32", "6"), unary("unary.f32", "float", "6")},
	{badSignature, edit{"i32, i32, i32, i32, i32 }", "i32, i32 }"}, nil},
	{notImmediate, unary("unary.f32", "float", "%x"), nil},
	{notImmediate, edit{"i8 0, i32 0, i32 3", "i8 0, i32 undef, i32 3"}, edit{"i8 0, i32 0, i32 3", "i8 0, i32 0, i32 undef"}},
	{immediateRange, edit{"i8 0, i32 0, i32 3", "i8 0, i32 1, i32 3"}, nil},
	{immediateRange, edit{"i8 0, i32 0, i32 3", "i8 0, i32 0, i32 4"}, edit{"i8 0, i32 0, i32 3", "i8 0, i32 0, i32 4", "i32 3, i32 1,", "i32 3, i32 -1,"}},

	{strayHandle, code("%h = select i1 %c, %dx.types.Handle %raw, %dx.types.Handle %raw").and("69, %dx.types.Handle %raw", "69, %dx.types.Handle %h"), nil},
	{strayHandle, edit{"69, %dx.types.Handle %raw", "69, %dx.types.Handle %u0"}.bound(6), edit{}.bound(6)},
	{storeClass, edit{"%raw, i32 0, i32 undef", "%table, i32 0, i32 0"}, edit{"%table, i32 %id, i32 4", "%raw, i32 %id, i32 undef"}},
	{storeClass, edit{}.bound(6).and("4107", "11"), edit{}.bound(6)},
	{loadClass, edit{"!{!3, !4, null,", "!{!3, !4, !3,", "i8 0, i32 0, i32 3", "i8 2, i32 0, i32 3"}, edit{"!{!3, !4, null,", "!{!3, !4, !3,"}},
	{constantClass, rowLoad("%table"), rowLoad("%constants")},
	{partialTypedStore, typedStore, typedStore.and("i32 %x, i32 undef, i32 undef, i32 undef, i8 1", "i32 %x, i32 %x, i32 %x, i32 %x, i8 15")},
	{extraCoordinate, edit{"%raw, i32 0, i32 undef", "%raw, i32 0, i32 0"}, nil},
	{missingCoordinate, edit{"%id, i32 4", "%id, i32 undef"}, edit{"%id, i32 4", "%id, i32 %id"}},
	{maskGap, edit{storedValues, "i32 %x, i32 undef, i32 %x, i32 undef, i8 5"}, edit{storedValues, "i32 %x, i32 %x, i32 %x, i32 undef, i8 7"}},
	{storesUndef, edit{storedValues, "i32 %x, i32 undef, i32 undef, i32 undef, i8 3"}, edit{storedValues, "i32 %x, i32 0, i32 undef, i32 undef, i8 3"}},
	{maskMismatch, edit{storedValues, "i32 %x, i32 0, i32 undef, i32 undef, i8 1"}, nil},

	{intWidth, code("trunc i32 %x to i24"), code("trunc i32 %x to i16").flags(48)},
	{intWidth, edit{}.with("@g = internal global [2 x i128] zeroinitializer"), edit{}.with("@g = internal global [2 x i64] zeroinitializer")},
	{usesI8, code("zext i8 1 to i32"), code("zext i1 %c to i32")},
	{usesI8, code("alloca [4 x i8]"), lifetime.bound(6)},
	{usesVector, code("add <2 x i32> zeroinitializer, zeroinitializer"), code("add <2 x i32> zeroinitializer, zeroinitializer").bound(9)},
	{multiDimensional, code("alloca [2 x [2 x i32]]"), code("alloca { [2 x [2 x i32]] }")},
	{pointerToPointer, code("alloca i32*"), code("alloca i32")},
	{pointerToPointer, code("alloca { i32* }"), code("alloca { i32 }")},
	{undefinedType, code("alloca fp128"), code("alloca double")},

	{irreducible, code("br i1 %c, label %a, label %b / a: / br label %b / b: / br i1 %c, label %a, label %z / z:"),
		code("br label %a / a: / br label %b / b: / br i1 %c, label %a, label %z / z:")},
	{deadLoop, code("br i1 %c, label %a, label %z / a: / br label %a / z:"), code("br label %z / a: / br label %a / z:")},
	{recursive, code("call void @f()").with("define void @f() {\ncall void @main()\nret void\n}"),
		code("call void @f() / call void @f()").with("define void @f() {\nret void\n}")},

	{foreignFunction, code("call void @f()").with("declare void @f()"), lifetime.bound(6)},
	{unusedFunction, edit{}.with("declare float @dx.op.unary.f32(i32, float)"), unary("unary.f32", "float", "6")},

	{wrongTriple, edit{"dxil-ms-dx", "dxil-pc-shadermodel6.2-compute"}, nil},
	{missingMetadata, edit{"!dx.shaderModel = !{!1}", ""}, nil},
	{missingMetadata, edit{"!dx.entryPoints = !{!8}", ""}, nil},
	{missingMetadata, edit{"!dx.version = !{!0}", ""}, nil},
	{malformed, edit{`!"cs", i32 6,`, `!"cs",`}, nil},
	{malformed, edit{"void ()* @main,", "null,"}, nil},
	{wrongFlags, edit{}.flags(0), edit{}.flags(16 | 1<<23)},
	{wrongFlags, doubles, doubles.flags(20)},
	{wrongFlags, doubles.flags(84), doubles.and("fmul", "fdiv").flags(84)},
	{wrongFlags, code("zext i32 %x to i64"), code("alloca i64")},

	{groupAxis, edit{"i32 8, i32 1, i32 1}", "i32 1, i32 1, i32 65}"}, edit{"i32 8, i32 1, i32 1}", "i32 16, i32 1, i32 64}"}},
	{groupAxis, edit{", i32 4, !10}", "}"}, nil},
	{groupSize, edit{"i32 8, i32 1, i32 1}", "i32 1024, i32 2, i32 1}"}, edit{"i32 8, i32 1, i32 1}", "i32 1024, i32 1, i32 1}"}},
	{wrongModel, edit{}.model(6), edit{}.model(5)},
	{wrongModel, edit{}.bound(5), edit{}.bound(6)},
	{wrongModel, wideSave.model(1), wideSave.model(3)},
	{wideRawAccess, wideSave, wideSave.model(3)},
}

func TestEachRuleRefusesAndAccepts(t *testing.T) {
	tested := map[string]bool{}
	for _, c := range cases {
		start, _, _ := strings.Cut(c.rule.format, "%")
		other := func(v Violation) bool {
			return v.Code != c.rule.code || !strings.HasPrefix(v.Message, start) || strings.Contains(v.Message, "%!")
		}
		if got := c.refused.validate(t); len(got) == 0 || slices.ContainsFunc(got, other) {
			t.Errorf("%q: got %v, want only %s", c.refused, got, c.rule.code)
		}
		if got := c.accepted.validate(t); len(got) > 0 {
			t.Errorf("%q: got %v", c.accepted, got)
		}
		tested[c.rule.code] = true
	}
	rules, err := os.ReadFile("rules.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`"([A-Z]+\.\w+)"`).FindAllStringSubmatch(string(rules), -1) {
		if !tested[match[1]] {
			t.Errorf("%s has no test", match[1])
		}
	}
}

// LLVM 14 knows no rule of DXIL, but has typed pointers.
func TestLLVMAgreesOnWhatIsWellTyped(t *testing.T) {
	if _, err := exec.LookPath("llvm-as-14"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	for _, c := range cases {
		cmd := exec.Command("llvm-as-14", "-disable-output")
		cmd.Stdin = strings.NewReader(c.refused.source(t))
		if output, err := cmd.CombinedOutput(); (err != nil) != (c.rule.code == invalidBitcode.code) {
			t.Errorf("%q breaks %s, but llvm-as says %q", c.refused, c.rule.code, output)
		}
	}
}

func FuzzValidate(f *testing.F) {
	for _, c := range cases {
		f.Add(c.refused.source(f))
	}
	f.Fuzz(func(t *testing.T, src string) {
		m, err := text.Source{Text: src}.Parse()
		if err != nil {
			return
		}
		for _, v := range Validate(m) {
			if v.Code == "" || int(v.Pos) > len(src)+1 {
				t.Fatalf("%+v has no code or place", v)
			}
		}
	})
}
