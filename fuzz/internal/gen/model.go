package gen

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Model holds the computations of a function, for variations on them.
type Model struct {
	results []*ir.Value // that no other computation uses
	all     []*ir.Value
}

// NewModel returns nil if a function computes nothing that a term can say.
func NewModel(f *ir.Func) *Model {
	m, used, addresses := new(Model), map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for v := range f.Instrs() {
		if v.Op() == ir.OpGEP {
			for _, index := range v.Args() {
				addresses[index] = true
			}
		}
	}
	for v := range f.Instrs() {
		if op, operands := operationOf(v); op != nil && !addresses[v] {
			m.all = append(m.all, v)
			for _, operand := range operands {
				used[operand] = true
			}
		}
	}
	if m.results = slices.DeleteFunc(slices.Clone(m.all), func(v *ir.Value) bool { return used[v] }); len(m.results) == 0 {
		return nil
	}
	return m
}

// isNumber reports whether programs have such a scalar or vector type.
func isNumber(t *ir.Type) bool {
	lane := t.Scalar()
	return !t.IsScalable() && t.Len() <= mostLanes && (lane.IsInt() && lane.Bits() <= mostBits || slices.Contains(commonFloats, lane))
}

// operationOf returns the operation that gives v, or nil, and its operands.
func operationOf(v *ir.Value) (*operation, []*ir.Value) {
	if !v.IsLocal() || !isNumber(v.Type()) {
		return nil, nil
	}
	name, args := v.Op().String(), v.Args()
	switch v.Op() {
	case ir.OpICmp:
		name = v.Pred().String()
	case ir.OpFCmp:
		name = "f" + v.Pred().String()
	case ir.OpExtractElement:
		name = "lane"
	case ir.OpShuffleVector:
		if name = "blend"; args[1].IsUndefOrPoison() {
			name = "permute"
		}
	case ir.OpBitCast:
		if name = "bits"; v.Type().Scalar().IsFloat() {
			name = "frombits"
		}
	case ir.OpExtractValue:
		if name = args[0].Intrinsic(); name != "" {
			args = args[0].CallArgs()
		}
	case ir.OpCall:
		if name, args = v.Intrinsic(), v.CallArgs(); name == "trunc" {
			name = "llvm.trunc"
		} else if strings.HasPrefix(name, reductionPrefix) && len(args) > 1 { // after the start
			args = args[1:]
		}
	}
	op := operations[name]
	if op == nil || len(args) < len(op.takes) {
		return nil, nil
	}
	args = args[:len(op.takes)]
	if slices.ContainsFunc(args, func(x *ir.Value) bool { return !isNumber(x.Type()) }) || !slices.ContainsFunc(args, (*ir.Value).IsLocal) {
		return nil, nil
	}
	return op, args
}
