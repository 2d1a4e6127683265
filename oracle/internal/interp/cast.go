package interp

import (
	"math"
	"math/big"

	"github.com/irsift/irsift/compiler/ir"
)

func (t *translator) cast(in instr, from slot) {
	source := in.v.Arg(0).Type()
	switch {
	case in.op != ir.OpBitCast:
		t.emitLanes(in, castLane(in.op, source, in.v.Type()))
	case source.Scalar().IsPointer():
		t.emit(in, copyCells)
	default:
		t.emit(in, func(m *machine, in *instr, regs []cell) {
			m.regroup(regs[in.dst:in.dst+in.n], in.toWidth, regs[in.a:in.a+from.n], in.width)
		})
	}
}

// castLane returns any cast but a bitcast.
func castLane(op ir.Op, from, to *ir.Type) laneFunc {
	switch op {
	case ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr:
		return addressLane
	case ir.OpAddrSpaceCast:
		return addrSpaceLane
	case ir.OpFPTrunc, ir.OpFPExt:
		return floatLane(formatOf(from), formatOf(to), conversionRule)
	case ir.OpFPToUI, ir.OpFPToSI:
		return formatOf(from).toIntLane(toInteger{op == ir.OpFPToSI, big.ToZero, overflowIsPoison})
	case ir.OpUIToFP, ir.OpSIToFP:
		f := formatOf(to)
		if f.isWide() {
			return rounding{format: f}.fromIntegerLane
		}
		return f.fromIntLane
	}
	return resizeLane
}

func copyCells(_ *machine, in *instr, regs []cell) {
	copy(regs[in.dst:in.dst+in.n], regs[in.a:])
}

func resizeLane(m *machine, in *instr, x, _, _ *cell) cell {
	from, to := in.width, in.toWidth
	if x.plain() && in.flags == 0 && to <= 64 {
		if in.op == ir.OpSExt {
			return cell{bits: uint64(signExtend(x.bits, from)) & lowBits(to)}
		}
		return cell{bits: x.bits & lowBits(to)}
	}
	if x.isPoison() {
		return poisonCell
	}
	c := m.number(*x, from)
	if in.flags != 0 || in.op == ir.OpSExt {
		c = m.settle(c, from)
	}
	value, free := c.value(), c.mask()
	var broken ir.Flags
	switch in.op {
	case ir.OpSExt:
		value, free = value.extend(from, to), free.extend(from, to)
	case ir.OpZExt:
		broken = flagIf(c.most().bit(from-1), ir.NNeg)
	default:
		value, free = value.and(ones(to)), free.and(ones(to))
		keepsSign := c.mask().shr(to-1).isZero() && value.extend(to, from).equal(c.value())
		broken = flagIf(c.most().length() > to, ir.NUW) | flagIf(!keepsSign, ir.NSW)
	}
	if m.breached(in, broken) {
		return poisonCell
	}
	r := partial(value, free, c.state)
	if in.op == ir.OpSExt && to <= 64 && c.mask().bit(from-1) { // the new bits are free, but all alike
		return r.within(&valueSpan{lo: lowBits(to) &^ lowBits(from-1), hi: lowBits(from - 1)})
	}
	return r
}

func addressLane(m *machine, in *instr, x, _, _ *cell) cell {
	if x.isPoison() {
		return poisonCell
	}
	m.capture(x.origin)
	if in.width == in.toWidth && m.mode == Every {
		return *x
	}
	c, keep := m.number(*x, in.width), ones(in.toWidth)
	return partial(c.value().and(keep), c.mask().and(keep), c.state)
}

func addrSpaceLane(_ *machine, in *instr, x, _, _ *cell) cell {
	if !x.isPoison() && (x.origin == 0 || x.bits > lowBits(in.toWidth)) {
		unsupported("addrspacecast of a pointer to no object")
	}
	return *x
}

// regroup cuts the bits of src into lanes of another width, as a bitcast does.
// Bits of dst that src does not cover are undef.
func (m *machine) regroup(dst []cell, to int, src []cell, from int) {
	place := func(i, n int) int {
		if m.layout.BigEndian() {
			return n - 1 - i
		}
		return i
	}
	for i := range dst {
		var value, free word
		var s state
		for at, end := i*to, (i+1)*to; at < end; {
			lane, skip := at/from, at%from
			var piece cell
			if lane < len(src) {
				piece = m.number(src[place(lane, len(src))], from)
			} else {
				piece = unknown(from, undef)
			}
			if value = value.or(piece.value().shr(skip).shl(at-i*to, to)); piece.isFree() {
				free = free.or(piece.mask().shr(skip).shl(at-i*to, to))
			}
			s |= piece.state
			at += from - skip
		}
		if dst[place(i, len(dst))] = partial(value, free, s); s&poison != 0 {
			dst[place(i, len(dst))] = poisonCell
		}
	}
}

// toIntLane is the conversion's lane, but quicker for the common ones.
func (f *format) toIntLane(conversion toInteger) laneFunc {
	if f.isWide() || conversion.mode != big.ToZero {
		return conversion.lane(f)
	}
	signed, saturates := conversion.signed, conversion.overflow == overflowSaturates
	return func(m *machine, in *instr, x, _, _ *cell) cell {
		c, width := m.settle(*x, f.width), in.toWidth
		value, determined := f.read(c)
		switch {
		case !determined:
			return conversion.lane(f)(m, in, &c, nil, nil)
		case c.isPoison(), !saturates && math.IsNaN(value):
			return poisonCell
		case math.IsNaN(value):
			return cell{}
		}
		least, most, limit := word{}, ones(width), math.Ldexp(1, width)
		if signed {
			least, most, limit = signBit(width), ones(width-1), math.Ldexp(1, width-1)
		}
		switch value = math.Trunc(value); {
		case value < limit && (value >= 0 || signed && value >= -limit && !math.IsInf(value, 0)):
			if math.Abs(value) < 1<<63 && width <= 64 {
				return cell{bits: uint64(int64(value)) & lowBits(width)}
			}
			n, _ := big.NewFloat(value).Int(nil)
			return known(wrap(n, width))
		case !saturates:
			return poisonCell
		case value < 0:
			return known(least)
		}
		return known(most)
	}
}

func (f *format) fromIntLane(m *machine, in *instr, x, _, _ *cell) cell {
	c, width := m.settle(*x, in.width), in.width
	switch {
	case c.isPoison(), c.most().bit(width-1) && m.breached(in, ir.NNeg):
		return poisonCell
	case c.isFree():
		return unknown(f.width, c.state)
	}
	n, sign := c.value(), 1.0
	if in.op == ir.OpSIToFP && n.bit(width-1) {
		n, _ = arith(ir.OpSub, width, word{}, n)
		sign = -1
	}
	// Keep two bits more than the format, the last set if any is lost, so that
	// only the final rounding counts.
	lost := max(0, n.length()-(f.fraction+3))
	kept := n.shr(lost).low
	if n.trailingZeros(width) < lost {
		kept |= 1
	}
	return cell{bits: f.encode(sign * math.Ldexp(float64(kept), lost))}
}
