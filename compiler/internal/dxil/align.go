package dxil

import (
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
)

// word is the alignment, in bytes, that a buffer asks for at most.
const word = 4

// Align states the alignment that each access can be shown to have. clang packs
// its structs, and so claims none for their members.
func Align(s *Shader, f *ir.Func) bool {
	for v := range f.Instrs() {
		switch name := operation(v); name {
		case "alloca":
			v.SetAlign(max(v.Align(), word))
		case "load", "store":
			v.SetAlign(max(v.Align(), s.alignmentOf(v.Arg(len(v.Args())-1))))
		case "memset", "memcpy", "memmove":
			attrs := v.CallAttrs()
			attrs.Params = append(slices.Clone(attrs.Params), nil, nil)[:max(len(attrs.Params), 2)]
			for i, arg := range v.CallArgs()[:2] {
				if stated, _ := attrs.Params[i].Get("align"); arg.Type().IsPointer() && stated.Uint() < s.alignmentOf(arg) {
					attrs.Params[i] = ir.Attrs{{Name: "align", Form: ir.AttrNumber, Value: strconv.FormatUint(s.alignmentOf(arg), 10)}}
				}
			}
			v.SetCallAttrs(attrs)
		}
	}
	return false
}

func (s *Shader) alignmentOf(pointer *ir.Value) uint64 {
	layout, steps := s.Module.Layout(), uint64(word)
	step := func(index *ir.Value, size uint64) {
		if index.IsUint() {
			size *= index.Uint()
		} else if index.Op() == ir.OpMul && index.Arg(1).IsUint() {
			size *= index.Arg(1).Uint()
		}
		steps |= size
	}
	for ; pointer.Op() == ir.OpGEP && !pointer.ElemType().HoldsScalable(); pointer = pointer.Arg(0) {
		t := ir.ArrayType(0, pointer.ElemType())
		for _, index := range pointer.Args()[1:] {
			if t.Kind() == ir.KindStruct {
				steps, t = steps|layout.Offset(t, int(index.Uint())), t.Member(int(index.Uint()))
			} else {
				t = t.Elem()
				step(index, layout.Size(t))
			}
		}
	}
	switch {
	case inResource(pointer) && isConstantBuffer(pointer.Arg(1)):
		step(pointer.Arg(2), 1)
	case inResource(pointer) && len(pointer.Arg(1).Type().Fields()) == 1:
		step(pointer.Arg(2), layout.Size(pointer.Arg(1).Type().Fields()[0]))
	case pointer.Op() != ir.OpAlloca:
		return 1
	}
	return steps & -steps
}
