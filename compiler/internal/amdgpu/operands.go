package amdgpu

import "slices"

// These keep to the rules of the encodings. A vector instruction reads at most one
// SGPR or literal, over the constant bus; VCC as a source is that one. VOP2 wants
// a VGPR second. VOP3 has no literal. A scalar instruction has one at most.

func inVGPR(o operand) bool { return o.kind == vgpr }

func anyInVGPR(values ...value) bool {
	return slices.ContainsFunc(values, func(v value) bool { return slices.ContainsFunc(v, inVGPR) })
}

// tuple returns dwords as consecutive registers of a file, copying them if need be.
func (s *selector) tuple(file kind, v ...operand) operand {
	whole := v[0]
	whole.count = len(v)
	aligned := file == vgpr || whole.first%len(v) == 0
	if whole.kind == file && aligned && (len(v) == 1 || slices.Equal(whole.dwords(), v)) {
		return whole
	}
	whole = s.newRegister(file, len(v))
	s.copyTo(whole.dwords(), v)
	return whole
}

// source returns a value of one or two dwords as one operand, in whichever file it is.
func (s *selector) source(v value) operand {
	switch {
	case len(v) == 1:
		return v[0]
	case v[0].kind == immediate && !v[0].isLiteral() && v[1] == number(uint32(int32(v[0].bits)>>31)):
		return operand{kind: immediate, count: 2, bits: v[0].bits}
	case anyInVGPR(v):
		return s.tuple(vgpr, v...)
	}
	return s.tuple(sgpr, v...)
}

// toVGPR takes what source returns.
func (s *selector) toVGPR(o operand) operand {
	if o.kind == immediate && o.count == 2 {
		return s.tuple(vgpr, number(o.bits), number(uint32(int32(o.bits)>>31)))
	}
	if o.count == 1 {
		return s.tuple(vgpr, o)
	}
	return s.tuple(vgpr, o.dwords()...)
}

// bus says what a vector instruction may still read over the constant bus.
type bus uint8

const (
	busTaken bus = iota
	busForSGPR
	busForLiteral // or for an SGPR
)

// fit moves into VGPRs the sources that the bus has no room for.
func (s *selector) fit(room bus, sources ...operand) []operand {
	var onBus operand
	for i, o := range sources {
		switch {
		case o.kind != sgpr && !o.isLiteral() || o == onBus:
		case room == busForLiteral || room == busForSGPR && o.kind == sgpr:
			room, onBus = busTaken, o
		default:
			sources[i] = s.toVGPR(o)
		}
	}
	return sources
}

func (s *selector) vop1(name string, size int, x operand) operand {
	return s.compute(name+"_e32", vgpr, size, s.fit(busForSGPR, x)...)
}

func (s *selector) vop2(name string, room bus, x, y operand) operand {
	return s.compute(name+"_e32", vgpr, 1, s.fit(room, x)[0], s.toVGPR(y))
}

func (s *selector) vop3(name string, size int, sources ...operand) operand {
	return s.compute(name, vgpr, size, s.fit(busForSGPR, sources...)...)
}

// oneLiteral moves the second of two into an SGPR.
func (s *selector) oneLiteral(x, y operand) []operand {
	if x.isLiteral() && y.isLiteral() {
		y = s.tuple(sgpr, y)
	}
	return []operand{x, y}
}

func (s *selector) sop2(name string, size int, x, y operand) operand {
	return s.compute(name, sgpr, size, s.oneLiteral(x, y)...)
}
