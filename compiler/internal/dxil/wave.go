package dxil

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

var waveFold = op{119, "waveActiveOp", slices.Concat(floats, integers)}

var waveOperations = map[string]op{
	"dx.wave.is.first.lane": {code: 110, class: "waveIsFirstLane"}, "dx.wave.getlaneindex": {code: 111, class: "waveGetLaneIndex"},
	"dx.wave.get.lane.count": {code: 112, class: "waveGetLaneCount"}, "dx.wave.any": {code: 113, class: "waveAnyTrue"},
	"dx.wave.all": {code: 114, class: "waveAllTrue"}, "dx.wave.ballot": {code: 116, class: "waveActiveBallot"},
	"dx.wave.active.countbits": {code: 135, class: "waveAllOp"},
	"dx.wave.readlane":         {117, "waveReadLaneAt", append([]*ir.Type{ir.I1}, waveFold.overloads...)},

	"dx.wave.reduce.sum": waveFold, "dx.wave.reduce.usum": waveFold, "dx.wave.reduce.min": waveFold, "dx.wave.reduce.umin": waveFold,
	"dx.wave.reduce.max": waveFold, "dx.wave.reduce.umax": waveFold,
}

// foldKinds are in the order of their numbers.
var foldKinds = []string{"sum", "product", "min", "max"}

func (s *Shader) waveOperation(b *lower.Builder, v *ir.Value, name string) *ir.Value {
	o, t, args := waveOperations[name], v.Type(), slices.Clone(v.CallArgs())
	s.flags |= flagWaves
	if fold, folds := strings.CutPrefix(name, "dx.wave.reduce."); folds {
		kind, isUnsigned := strings.CutPrefix(fold, "u")
		signs := ir.Zero(ir.I8)
		if isUnsigned {
			signs = ir.ConstInt(ir.I8, 1)
		}
		args = append(args, ir.ConstInt(ir.I8, int64(slices.Index(foldKinds, kind))), signs)
	}
	switch {
	case t.IsVector() && o.overloads == nil: // a ballot
		words, lanes := s.call(b, o, nil, s.structNamed("dx.types.fouri32", ir.I32, ir.I32, ir.I32, ir.I32), args...), make([]*ir.Value, components)
		for i := range lanes {
			lanes[i] = b.Add(ir.ExtractValue(words, i))
		}
		return ir.NewConst(ir.OpAggregate, t, lanes...)
	case o.overloads == nil:
		return s.call(b, o, nil, t, args...)
	case !o.takes(t):
		lower.Refuse(lower.Describe(v))
	}
	return s.call(b, o, t, t, args...)
}
