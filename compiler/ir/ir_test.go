package ir

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLayout(t *testing.T) {
	mixed := StructType([]*Type{I8, I64, VectorType(3, I16)}, false)
	for _, c := range []struct {
		layout      string
		typ         *Type
		size, align uint64
	}{
		{"", I64, 8, 4},
		{"i64:64", I64, 8, 8},
		{"", IntType(20), 4, 4},
		{"i64:64", IntType(200), 32, 8},
		{"", VectorType(3, I32), 16, 16},
		{"", VectorType(9, I1), 2, 2},
		{"", mixed, 24, 8},
		{"", StructType([]*Type{I8, I32}, true), 5, 1},
		{"a:16", StructType([]*Type{I8}, false), 2, 2},
		{"p3:32:32", PointerType(nil, 3), 4, 4},
		{"", ArrayType(1<<62, ArrayType(1<<62, I8)), 1<<64 - 1, 1},
	} {
		l, err := ParseLayout(c.layout)
		if err != nil {
			t.Fatal(err)
		}
		if size, align := l.Size(c.typ), l.Align(c.typ); size != c.size || align != c.align {
			t.Errorf("%s under %q has size %d and alignment %d, not %d and %d", c.typ, c.layout, size, align, c.size, c.align)
		}
	}
}

func FuzzParseLayout(f *testing.F) {
	f.Add("E-m:e-p:32:32-p1(global):64:64:64:32-i64:64-v96:128-f80:32-a:0:32-n8:16-S128-A5-G1-ni:7")
	f.Fuzz(func(t *testing.T, text string) {
		l, err := ParseLayout(text)
		if err != nil {
			return
		}
		typ := StructType([]*Type{I1, Ptr, IntType(65), VectorType(3, Float), X86FP80}, false)
		if size, align := l.Size(typ), l.Align(typ); align == 0 || size < l.Offset(typ, 4) || l.String() != text {
			t.Fatalf("size %d, alignment %d", size, align)
		}
	})
}

func randomGraph(t *rapid.T) *Func {
	f := NewFunc(GlobalRef("f", Ptr), FuncType(Void, nil, false))
	for range rapid.IntRange(2, 24).Draw(t, "blocks") {
		f.AddBlock("")
	}
	for _, b := range f.Blocks() {
		exit := NewValue(OpIndirectBr, Void, Zero(Ptr))
		exit.SetBlocks(rapid.SliceOfN(rapid.SampledFrom(f.Blocks()[1:]), 0, 3).Draw(t, "successors")...)
		b.Append(exit)
	}
	return f
}

func TestDominatorsMatchTheirDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := randomGraph(t)
		cfg := NewCFG(f)
		for _, avoided := range f.Blocks() {
			var reached []*Block
			for work := []*Block{f.Entry()}; len(work) > 0; work = work[1:] {
				if b := work[0]; b != avoided && !slices.Contains(reached, b) {
					reached, work = append(reached, b), append(work, b.Succs()...)
				}
			}
			for _, b := range f.Blocks() {
				if want := !slices.Contains(reached, b); cfg.Dominates(avoided, b) != want {
					t.Fatalf("block %d dominates %d: want %v", avoided.ID(), b.ID(), want)
				}
			}
		}
	})
}

func TestEditingAForkSparesTheOriginal(t *testing.T) {
	m, f := new(Module), NewFunc(GlobalRef("f", Ptr), FuncType(I8, []*Type{I8}, false))
	b := f.AddBlock("")
	sum := b.Append(Binary(OpAdd, NSW, f.Params()[0], ConstInt(I8, 1)))
	b.Append(NewValue(OpRet, Void, sum))
	m.PutFunc(f)

	edited := m.Fork().Edit("f")
	twin := edited.Entry().Instrs()[0]
	twin.SetFlags(0)
	twin.SetArg(1, Zero(I8))
	if twin.ID() != sum.ID() || twin.Arg(0) != edited.Params()[0] || edited.Entry().Terminator().Arg(0) != twin {
		t.Error("the copy is not wired to itself")
	}
	if m.Func("f") != f || sum.Flags() != NSW || sum.Arg(1).Uint() != 1 {
		t.Error("the original changed")
	}
}

func TestIntrinsicBase(t *testing.T) {
	for name, want := range map[string]string{
		"llvm.umul.with.overflow.v2i8": "umul.with.overflow", "llvm.memcpy.p0i8.p0i8.i64": "memcpy",
		"llvm.vector.reduce.fadd.nxv4f32": "vector.reduce.fadd", "llvm.is.fpclass.bf16": "is.fpclass", "memcpy": "",
	} {
		if got := IntrinsicBase(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestTypesOfNamedStructsAreInterned(t *testing.T) {
	older, newer := NamedStruct("s"), NamedStruct("s")
	of := func(a, b *Type) *Type { return FuncType(PointerType(a, 0), []*Type{ArrayType(2, b)}, false) }
	made := make(chan *Type)
	for range 4 {
		go func() { made <- of(older, newer) }()
	}
	for range 4 {
		if got := <-made; got != of(older, newer) || got == of(newer, older) || got == of(older, older) {
			t.Errorf("%s is not the one pointer for its type", got)
		}
	}
	if of(older, newer).Erased() != of(newer, newer).Erased() {
		t.Error("what a pointer points to tells erased types apart")
	}
}
