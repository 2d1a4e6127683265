package interp

// cell is one scalar: a lane of a vector, or a member of an aggregate.
type cell struct {
	bits uint64
	free uint64    // the bits that a choice decides
	wide *wideBits // nil unless either has a bit above the 64th, or there is a span
	taint
}

// taint is a struct of its own because Go keeps one of at most four fields in registers.
type taint struct {
	// origin is a pointer's provenance. On an integer it says that the value is
	// that object's address plus a determined offset.
	origin uint32
	state  state
}

type wideBits struct {
	bits, free word
	span       *valueSpan
}

type state uint8

const (
	poison state = 1 << iota
	undef        // the free bits may differ at each use
)

var poisonCell = cell{taint: taint{state: poison}}

func known(w word) cell {
	if w.isSmall() {
		return cell{bits: w.low}
	}
	return cell{bits: w.low, wide: &wideBits{bits: w}}
}

func address(bits uint64, origin uint32) cell { return cell{bits: bits, taint: taint{origin: origin}} }

func truth(b bool) cell {
	if b {
		return cell{bits: 1}
	}
	return cell{}
}

// partial returns a cell with free bits, which is undef if s says so.
func partial(bits, free word, s state) cell {
	if free.isZero() {
		return known(bits)
	}
	bits = bits.without(free)
	c := cell{bits: bits.low, free: free.low, taint: taint{state: s & undef}}
	if !bits.isSmall() || !free.isSmall() {
		c.wide = &wideBits{bits: bits, free: free}
	}
	return c
}

func unknown(width int, s state) cell { return partial(word{}, ones(width), s) }

// plain reports whether c is just the number in c.bits.
func (c *cell) plain() bool { return c.free|uint64(c.origin)|uint64(c.state) == 0 && c.wide == nil }

func (c *cell) isPoison() bool { return c.state&poison != 0 }

func (c *cell) isFree() bool { return c.free != 0 || c.wide != nil && !c.wide.free.isZero() }

// value returns the bits, with zero for the free ones.
func (c *cell) value() word {
	if c.wide != nil {
		return c.wide.bits
	}
	return small(c.bits)
}

func (c *cell) mask() word {
	if c.wide != nil {
		return c.wide.free
	}
	return small(c.free)
}

// most returns the greatest value that c may have.
func (c *cell) most() word { return c.value().or(c.mask()) }

// number makes c forget that it is an address. In mode Every, the bits that
// depend on where the object was put become free.
func (m *machine) number(c cell, width int) cell {
	if c.origin == 0 {
		return c
	}
	return m.forgetOrigin(c, width)
}

func (m *machine) forgetOrigin(c cell, width int) cell {
	if o := m.object(c.origin); m.hasFreeAddress(o) {
		return partial(c.value(), c.mask().or(ones(width).without(small(o.align-1))), c.state)
	}
	c.origin = 0
	return c
}

// settle returns c as a number. In mode One it also chooses the free bits.
func (m *machine) settle(c cell, width int) cell {
	if c.plain() {
		return c
	}
	return m.choose(c, width)
}

func (m *machine) choose(c cell, width int) cell {
	if c = m.number(c, width); m.mode == Every || !c.isFree() {
		return c
	}
	var choice word
	switch m.random() % 4 {
	case 0:
	case 1:
		choice = c.mask()
	default:
		for at := 0; at < width; at += 64 {
			choice = choice.or(small(m.random()).shl(at, width))
		}
	}
	return known(c.value().or(choice.and(c.mask())))
}

// either returns the outcome of a free choice between two values.
func (m *machine) either(x, y cell, width int) cell {
	switch {
	case x == y:
		return x
	case m.mode == One && m.random()&1 == 0:
		return x
	case m.mode == One:
		return y
	case x.isPoison() || y.isPoison():
		return poisonCell
	}
	x, y = m.number(x, width), m.number(y, width)
	return partial(x.value(), x.mask().or(y.mask()).or(x.value().xor(y.value())), x.state|y.state)
}

// certain returns the number in c, where any doubt is undefined behaviour or
// makes what follows a free choice.
func (m *machine) certain(c *cell, width int, what string) word {
	if c.plain() {
		return small(c.bits)
	}
	n := m.number(*c, width)
	switch {
	case n.isPoison():
		undefined(what + " is poison")
	case n.state&undef != 0:
		undefined(what + " is undef")
	case n.isFree():
		chose(what)
	}
	return n.value()
}
