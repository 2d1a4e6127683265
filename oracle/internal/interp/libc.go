package interp

import (
	"bytes"
	"math"
	"math/bits"

	"github.com/irsift/irsift/compiler/ir"
)

// libCall is a running call of the C library.
type libCall struct {
	*machine
	in   *instr
	args []cell
}

// library gives each function's parameters, as p for a pointer and i for an
// integer, and its body.
var library = map[string]struct {
	params string
	run    func(c libCall) cell
}{
	"printf": {"p", func(c libCall) cell { return c.print(c.format()) }},
	"puts": {"p", func(c libCall) cell {
		c.print(append(c.text(0, math.MaxUint64), '\n'))
		return c.positive()
	}},
	"putchar": {"i", func(c libCall) cell {
		c.print([]byte{byte(c.int(0))})
		return cell{bits: c.int(0) & 0xff}
	}},
	"exit": {"i", func(c libCall) cell {
		c.status = int(int32(c.int(0)))
		panic(&stop{end: Exited})
	}},
	"abort": {"", func(libCall) cell { panic(&stop{Trapped, "abort"}) }},

	"malloc":  {"i", func(c libCall) cell { return c.malloc(c.int(0)) }},
	"calloc":  {"ii", libCall.calloc},
	"realloc": {"pi", libCall.realloc},
	"free":    {"p", libCall.free},

	"memcpy":  {"ppi", func(c libCall) cell { return c.copy(c.args[0], c.int(2), false) }},
	"memmove": {"ppi", func(c libCall) cell { return c.copy(c.args[0], c.int(2), true) }},
	"memset": {"pii", func(c libCall) cell {
		c.setMemory(c.in, &c.args[0], cell{bits: c.int(1) & 0xff}, c.int(2))
		return c.args[0]
	}},
	"memcmp": {"ppi", libCall.memcmp},
	"bcmp":   {"ppi", libCall.memcmp},
	"memchr": {"pii", func(c libCall) cell {
		for i := range c.int(2) {
			if c.byteOf(0, i) == byte(c.int(1)) {
				return c.offset(0, i)
			}
		}
		return cell{}
	}},

	"strlen":  {"p", func(c libCall) cell { return cell{bits: c.strlen(0)} }},
	"strnlen": {"pi", func(c libCall) cell { return cell{bits: uint64(len(c.text(0, c.int(1))))} }},
	"strcmp":  {"pp", func(c libCall) cell { return c.strncmp(math.MaxUint64) }},
	"strncmp": {"ppi", func(c libCall) cell { return c.strncmp(c.int(2)) }},
	"strcpy":  {"pp", func(c libCall) cell { return c.copy(c.args[0], c.strlen(1)+1, false) }},
	"stpcpy": {"pp", func(c libCall) cell {
		c.copy(c.args[0], c.strlen(1)+1, false)
		return c.offset(0, c.strlen(0))
	}},
	"strcat": {"pp", func(c libCall) cell { return c.copy(c.offset(0, c.strlen(0)), c.strlen(1)+1, false) }},
	"strncpy": {"ppi", func(c libCall) cell {
		n := uint64(len(c.text(1, c.int(2))))
		c.setMemory(c.in, new(c.offset(0, n)), cell{}, c.int(2)-n)
		return c.copy(c.args[0], n, false)
	}},
	"strchr":  {"pi", func(c libCall) cell { return c.find(bytes.IndexByte) }},
	"strrchr": {"pi", func(c libCall) cell { return c.find(bytes.LastIndexByte) }},
}

func (t *translator) libraryCall(in instr, at []slot) {
	name, args := in.v.Callee(), in.v.CallArgs()
	function, known := library[name]
	fits := known && in.n <= 1 && len(args) >= len(function.params)
	for i, arg := range args {
		kind := arg.Type().Kind()
		fits = fits && at[i].n == 1 && arg.Type().Bits() <= 64 &&
			(i >= len(function.params) || function.params[i] == 'p' && kind == ir.KindPointer || function.params[i] == 'i' && kind == ir.KindInt)
	}
	if !fits {
		unsupported("a call of @" + name)
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		c := libCall{m, in, make([]cell, len(at))}
		for i, arg := range at {
			c.args[i] = regs[arg.first]
		}
		if r := function.run(c); in.n > 0 {
			r.bits &= lowBits(in.toWidth)
			regs[in.dst] = r
		}
	})
}

func (c libCall) int(i int) uint64 {
	if i >= len(c.args) {
		undefined("printf has too few arguments")
	}
	return c.certain(&c.args[i], 64, "an argument").low
}

func (c libCall) offset(i int, by uint64) cell {
	p := c.args[i]
	p.bits += by
	return p
}

func (c libCall) byteOf(i int, offset uint64) byte {
	c.spend(1)
	o, at := c.touch(c.in, new(c.offset(i, offset)), 1, 1, reads)
	return byte(c.certain(new(c.settle(c.byteAt(&o.contents, at), 8)), 8, "a byte read by @"+c.in.v.Callee()).low)
}

// text reads argument i as a string of at most limit bytes.
func (c libCall) text(i int, limit uint64) (s []byte) {
	for n := range limit {
		b := c.byteOf(i, n)
		if b == 0 {
			break
		}
		s = append(s, b)
	}
	return s
}

func (c libCall) strlen(i int) uint64 { return uint64(len(c.text(i, math.MaxUint64))) }

func (c libCall) print(text []byte) cell {
	if c.stdout = append(c.stdout, text...); len(c.stdout) > maxOutput {
		unsupported("more output than the limit")
	}
	return cell{bits: uint64(len(text))}
}

// positive stands for a result of which C promises only the sign.
func (c libCall) positive() cell {
	if c.mode == Every {
		return unknown(c.in.toWidth-1, 0)
	}
	return cell{bits: 1}
}

func (c libCall) ordering(x, y []byte) cell {
	r := c.positive()
	switch bytes.Compare(x, y) {
	case 0:
		return cell{}
	case -1:
		if c.mode == One {
			r.bits = math.MaxUint64
		}
		r.bits |= signBit(c.in.toWidth).low
	}
	return r
}

func (c libCall) memcmp() cell {
	var x, y []byte
	for i := range c.int(2) {
		x, y = append(x, c.byteOf(0, i)), append(y, c.byteOf(1, i))
	}
	if r := c.ordering(x, y); c.in.v.Callee() != "bcmp" || c.mode == One || r.plain() {
		return r
	}
	return unknown(c.in.toWidth, 0)
}

func (c libCall) strncmp(limit uint64) cell { return c.ordering(c.text(0, limit), c.text(1, limit)) }

func (c libCall) find(index func([]byte, byte) int) cell {
	if i := index(append(c.text(0, math.MaxUint64), 0), byte(c.int(1))); i >= 0 {
		return c.offset(0, uint64(i))
	}
	return cell{}
}

func (c libCall) copy(dst cell, n uint64, mayOverlap bool) cell {
	c.copyMemory(c.in, &dst, &c.args[1], n, mayOverlap)
	return c.args[0]
}

func (c libCall) malloc(size uint64) cell { return c.allocate(heapObject, size, 16, c.in.toWidth) }

func (c libCall) calloc() cell {
	over, size := bits.Mul64(c.int(0), c.int(1))
	if over != 0 { // it gives null, unless the compiler deletes it
		unsupported("more memory than the limit")
	}
	p := c.malloc(size)
	c.object(p.origin).set(0, size, cell{})
	return p
}

func (c libCall) realloc() cell {
	p := c.malloc(c.int(1))
	if c.args[0] != (cell{}) {
		old, _ := c.bounds(c.in, &c.args[0], 0)
		if old.kind == heapObject {
			c.object(p.origin).copyFrom(0, &old.contents, 0, min(old.size, c.int(1)))
		}
		c.free()
	}
	return p
}

func (c libCall) free() cell {
	if c.args[0] == (cell{}) {
		return cell{}
	}
	o, at := c.bounds(c.in, &c.args[0], 0)
	if o.kind == bufferObject {
		unsupported("freeing memory that came as an input")
	}
	if o.kind != heapObject || at != 0 {
		undefined("the pointer to free did not come from malloc")
	}
	c.release(o)
	o.contents = contents{}
	return cell{}
}
