package interp

import (
	"bytes"
	"cmp"
	"fmt"
	"math"

	"github.com/irsift/irsift/compiler/ir"
)

// libCall is a running call of the C library.
type libCall struct {
	*machine
	in      *instr
	args    []cell
	skipped int // the arguments before args
}

// libFunction is a function of the library that is interpreted.
type libFunction struct {
	params string // p for a pointer and i for an integer, of those that it reads
	run    func(c libCall) cell
}

// library holds the functions that any runner can provide.
var library = map[string]libFunction{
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
		c.stopProgram(Exited, "")
		return cell{}
	}},
	"abort": {"", func(c libCall) cell {
		c.stopProgram(Trapped, "abort")
		return cell{}
	}},

	"malloc":  {"i", func(c libCall) cell { return c.malloc(c.int(0), mallocAlign) }},
	"calloc":  {"ii", libCall.calloc},
	"realloc": {"pi", func(c libCall) cell { return c.realloc(c.args[0], c.int(1), mallocAlign) }},
	"free":    {"p", func(c libCall) cell { return c.free(c.args[0]) }},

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
	"stpcpy":  {"pp", libCall.stpcpy},
	"strcat":  {"pp", func(c libCall) cell { return c.copy(c.offset(0, c.strlen(0)), c.strlen(1)+1, false) }},
	"strncpy": {"ppi", func(c libCall) cell {
		c.stpncpy()
		return c.args[0]
	}},
	"strchr":  {"pi", func(c libCall) cell { return c.find(bytes.IndexByte) }},
	"strrchr": {"pi", func(c libCall) cell { return c.find(bytes.LastIndexByte) }},
}

// libraryCall translates a call of a library function that is interpreted, and reports whether it is one.
func (t *translator) libraryCall(in instr, at []slot, attrs ir.CallAttrs) bool {
	name, args := in.v.Callee(), in.v.CallArgs()
	function, anywhere := library[name]
	if !anywhere {
		function = t.hostedFunction(in.v, attrs)
	}
	if function.run == nil {
		return t.mathCall(in, at)
	}
	fits := in.n <= 1 && in.toWidth <= 64 && len(args) >= len(function.params)
	places := make([]slot, len(args))
	for i, arg := range args {
		kind := arg.Type().Kind()
		places[i] = slot{int32(i), 1}
		fits = fits && at[i].n == 1 && arg.Type().Bits() <= 64 &&
			(i >= len(function.params) || function.params[i] == 'p' && kind == ir.KindPointer || function.params[i] == 'i' && kind == ir.KindInt)
	}
	if !fits {
		unsupported("a call of @" + name)
	}
	var terms *contract // an output's are LLVM's knowledge of the library, and more exact than these functions
	if t.mode == Every {
		terms = t.callContract(in.v, attrs)
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		if !anywhere {
			m.needHost(name)
		}
		c := libCall{machine: m, in: in, args: make([]cell, len(at))}
		for i, arg := range at {
			c.args[i] = regs[arg.first]
		}
		m.push(nil, terms, places, c.args)
		r := function.run(c)
		r.bits &= lowBits(in.toWidth)
		copy(regs[in.dst:in.dst+in.n], m.pop([]cell{r}))
	})
	return true
}

// needHost stops a source whose output will run where the library may lack a function.
func (m *machine) needHost(name string) {
	if m.mode == Every && !m.events {
		unsupported("a call of @" + name)
	}
}

// hasEffect stands before what a function does to the library's own memory.
func (c libCall) hasEffect() {
	if c.conduct&noHiddenWrites != 0 {
		breaks("@"+c.in.v.Callee()+" has an effect that the memory attributes deny", memoryKeywords)
	}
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

func (c libCall) print(text []byte) cell { return c.printTo("", text) }

// printTo keeps all streams in one output, with a line wherever the stream changes.
func (c libCall) printTo(stream string, text []byte) cell {
	if len(text) == 0 {
		return cell{}
	}
	c.hasEffect()
	if stream != c.stream {
		c.stdout, c.stream = fmt.Appendf(c.stdout, "\n[to %s]\n", cmp.Or(stream, "stdout")), stream
	}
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

// ordering gives any number of the right sign.
func (c libCall) ordering(x, y []byte) cell {
	order, sign := bytes.Compare(x, y), signBit(c.in.toWidth).low
	switch r := c.positive(); {
	case order == 0:
		return cell{}
	case order > 0:
		return r.within(&valueSpan{lo: 1, hi: sign - 1})
	case c.mode == One:
		return cell{bits: math.MaxUint64}
	default:
		r.bits |= sign
		return r
	}
}

func (c libCall) memcmp() cell {
	var x, y []byte
	for i := range c.int(2) {
		x, y = append(x, c.byteOf(0, i)), append(y, c.byteOf(1, i))
		if c.mode == One && x[i] != y[i] { // LLVM makes memcmp of strcmp, and what follows the string may be poison
			c.bounds(c.in, &c.args[0], c.int(2))
			c.bounds(c.in, &c.args[1], c.int(2))
			break
		}
	}
	if r := c.ordering(x, y); c.in.v.Callee() != "bcmp" || c.mode == One || r.plain() {
		return r
	}
	return unknown(c.in.toWidth, 0).within(&valueSpan{lo: 1, hi: lowBits(c.in.toWidth)})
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

func (c libCall) stpcpy() cell {
	n := c.strlen(1)
	c.copy(c.args[0], n+1, false)
	return c.offset(0, n)
}

func (c libCall) stpncpy() cell {
	n := uint64(len(c.text(1, c.int(2))))
	c.setMemory(c.in, new(c.offset(0, n)), cell{}, c.int(2)-n)
	c.copy(c.args[0], n, false)
	return c.offset(0, n)
}
