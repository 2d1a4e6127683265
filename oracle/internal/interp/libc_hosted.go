package interp

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/intrinsic"
)

// LLVM folds calls of these functions, or turns one into another, so they cannot be events.
// Not every runner has them, so a source may call them only where IR is compared with IR.

const whole = math.MaxUint64 // as the limit on a string's length

var hostedLibrary = map[string]libFunction{
	"fprintf": {"pp", func(c libCall) cell { return c.printTo(c.streamName(0), c.from(1).format()) }},
	"fputs": {"pp", func(c libCall) cell {
		c.printTo(c.streamName(1), c.text(0, whole))
		return c.positive()
	}},
	"fputc":  {"ip", libCall.fputc},
	"putc":   {"ip", libCall.fputc},
	"fwrite": {"piip", libCall.fwrite},

	"sprintf":  {"pp", func(c libCall) cell { return c.store(c.from(1).format(), whole) }},
	"snprintf": {"pip", func(c libCall) cell { return c.store(c.from(2).format(), c.int(1)) }},

	// What is registered never runs, in a source or an output. GlobalOpt drops the calls that register nothing.
	"atexit":       {"p", func(libCall) cell { return cell{} }},
	"__cxa_atexit": {"ppp", func(libCall) cell { return cell{} }},

	"aligned_alloc": {"ii", libCall.alignedAlloc},
	"memalign":      {"ii", libCall.alignedAlloc},
	"strdup":        {"p", func(c libCall) cell { return c.duplicate(c.text(0, whole)) }},
	"strndup":       {"pi", func(c libCall) cell { return c.duplicate(c.text(0, c.int(1))) }},

	"mempcpy": {"ppi", func(c libCall) cell {
		c.copy(c.args[0], c.int(2), false)
		return c.offset(0, c.int(2))
	}},
	"bcopy": {"ppi", func(c libCall) cell {
		c.copyMemory(c.in, &c.args[1], &c.args[0], c.int(2), true)
		return cell{}
	}},
	"bzero": {"pi", func(c libCall) cell {
		c.setMemory(c.in, &c.args[0], cell{}, c.int(1))
		return cell{}
	}},
	"memset_pattern16": {"ppi", libCall.memsetPattern},
	"memccpy":          {"ppii", libCall.memccpy},
	"memrchr": {"pii", func(c libCall) cell {
		return c.found(bytes.LastIndexByte(c.block(0, c.int(2)), byte(c.int(1))))
	}},

	"stpncpy": {"ppi", libCall.stpncpy},
	"strncat": {"ppi", libCall.strncat},
	"strlcpy": {"ppi", func(c libCall) cell { return c.store(c.text(1, whole), c.int(2)) }},
	"strstr":  {"pp", func(c libCall) cell { return c.found(bytes.Index(c.text(0, whole), c.text(1, whole))) }},
	"strspn":  {"pp", func(c libCall) cell { return cell{bits: c.span(true)} }},
	"strcspn": {"pp", func(c libCall) cell { return cell{bits: c.span(false)} }},
	"wcslen":  {"p", libCall.wcslen},
	"strpbrk": {"pp", func(c libCall) cell {
		if n := c.span(false); n < c.strlen(0) {
			return c.offset(0, n)
		}
		return cell{}
	}},
	"atoi":     {"p", libCall.atoi},
	"atol":     {"p", libCall.atoi},
	"atoll":    {"p", libCall.atoi},
	"strtol":   {"ppi", func(c libCall) cell { return c.strtol(true) }},
	"strtoll":  {"ppi", func(c libCall) cell { return c.strtol(true) }},
	"strtoul":  {"ppi", func(c libCall) cell { return c.strtol(false) }},
	"strtoull": {"ppi", func(c libCall) cell { return c.strtol(false) }},

	"abs":     {"i", libCall.abs},
	"labs":    {"i", libCall.abs},
	"llabs":   {"i", libCall.abs},
	"ffs":     {"i", libCall.ffs},
	"ffsl":    {"i", libCall.ffs},
	"ffsll":   {"i", libCall.ffs},
	"isdigit": {"i", func(c libCall) cell { return truth(c.int(0)-'0' < 10) }},
	"isascii": {"i", func(c libCall) cell { return truth(c.int(0) < 128) }},
	"toascii": {"i", func(c libCall) cell { return cell{bits: c.int(0) & 127} }},
}

// fortified gives the functions of _FORTIFY_SOURCE whose last argument is the room at their
// first. Each has the function that it checks, and the argument that bounds its writes, if one does.
var fortified = map[string]struct {
	plain  string
	length int
}{
	"__memcpy_chk": {"memcpy", 2}, "__memmove_chk": {"memmove", 2}, "__memset_chk": {"memset", 2}, "__mempcpy_chk": {"mempcpy", 2},
	"__strncpy_chk": {"strncpy", 2}, "__stpncpy_chk": {"stpncpy", 2}, "__strcpy_chk": {"strcpy", 0}, "__stpcpy_chk": {"stpcpy", 0},
}

// hostedFunction returns one with no body if the callee is none of them.
func (t *translator) hostedFunction(v *ir.Value, attrs ir.CallAttrs) libFunction {
	name := v.Callee()
	if f, ok := hostedLibrary[strings.TrimSuffix(name, "_unlocked")]; ok && (!strings.HasSuffix(name, "_unlocked") || t.isReserved(name, attrs)) {
		return f
	}
	checked, ok := fortified[name]
	if !ok {
		return allocator(v, attrs)
	}
	plain, ok := library[checked.plain]
	if !ok {
		plain = hostedLibrary[checked.plain]
	}
	return libFunction{plain.params + "i", func(c libCall) cell {
		var needed uint64
		if checked.length > 0 {
			needed = c.int(checked.length)
		} else {
			needed = c.strlen(1) + 1
		}
		if needed > c.int(len(plain.params)) {
			unsupported("a call of @" + name + " that fails its check")
		}
		return plain.run(c)
	}}
}

// from returns the call without its first n arguments.
func (c libCall) from(n int) libCall {
	c.args, c.skipped = c.args[n:], n
	return c
}

// streamName names a FILE the same in a source and its output.
func (c libCall) streamName(i int) string {
	p := c.args[i]
	if p.state != 0 || p.isFree() {
		c.int(i)
	}
	switch o := c.locate(&p); {
	case c.isStandardOutput(p.bits):
		return ""
	case o == nil || o.kind == bufferObject:
		return fmt.Sprintf("%#x", p.bits)
	default:
		return "a stream of the module's"
	}
}

// isStandardOutput reports whether the variable stdout holds an address. The inline putchar
// of glibc writes there, and LLVM may bring it in for a printf.
func (m *machine) isStandardOutput(address uint64) bool {
	for _, name := range []string{"stdout", "__stdoutp"} {
		if g := m.module.Global(name); g != nil && g.Init() == nil && g.ValueType().IsPointer() {
			o := m.object(m.origins[name])
			m.materialise(o)
			return m.readScalar(&o.contents, 0, m.layout.StoreSize(g.ValueType()), true).bits == address
		}
	}
	return m.source != nil && m.source.machine.isStandardOutput(address)
}

func (c libCall) fputc() cell {
	c.printTo(c.streamName(1), []byte{byte(c.int(0))})
	return cell{bits: c.int(0) & 0xff}
}

func (c libCall) fwrite() cell {
	size := c.product([]int64{1, 2})
	c.printTo(c.streamName(3), c.block(0, size))
	if size == 0 {
		return cell{}
	}
	return cell{bits: c.int(2)}
}

// block reads n bytes at argument i.
func (c libCall) block(i int, n uint64) (data []byte) {
	for at := range n {
		data = append(data, c.byteOf(i, at))
	}
	return data
}

// store puts as much of a string at the first argument as there is room for, and returns its whole length.
func (c libCall) store(text []byte, room uint64) cell {
	if room > math.MaxInt32 && room != whole {
		unsupported("room for more than INT_MAX bytes")
	}
	if room > 0 {
		n := min(uint64(len(text)), room-1)
		o, at := c.touch(c.in, &c.args[0], n+1, 1, writes)
		if c.readsFrom(o) {
			undefined("@" + c.in.v.Callee() + " may read what it writes")
		}
		c.spend(n / 16)
		o.set(at, n+1, cell{})
		copy(o.data[at:], text[:n])
	}
	return cell{bits: uint64(len(text))}
}

// readsFrom reports whether a source passes a later argument that points into an object.
func (c libCall) readsFrom(o *object) bool {
	for i := 1; i < len(c.args) && c.mode == Every; i++ {
		if c.in.v.CallArgs()[i].Type().IsPointer() && c.locate(&c.args[i]) == o {
			return true
		}
	}
	return false
}

// found returns the pointer so far into the first argument, or null for -1.
func (c libCall) found(at int) cell {
	if at < 0 {
		return cell{}
	}
	return c.offset(0, uint64(at))
}

func (c libCall) memsetPattern() cell {
	const period = 16
	for at := uint64(0); at < c.int(2); at += period {
		c.spend(1)
		c.copy(c.offset(0, at), min(period, c.int(2)-at), false)
	}
	return cell{}
}

func (c libCall) memccpy() cell {
	for i := range c.int(3) {
		if c.byteOf(1, i) == byte(c.int(2)) {
			c.copy(c.args[0], i+1, false)
			return c.offset(0, i+1)
		}
	}
	c.copy(c.args[0], c.int(3), false)
	return cell{}
}

func (c libCall) strncat() cell {
	end, n := c.strlen(0), uint64(len(c.text(1, c.int(2))))
	c.copy(c.offset(0, end), n, false)
	c.setMemory(c.in, new(c.offset(0, end+n)), cell{}, 1)
	return c.args[0]
}

// wcslen takes the size of a character from the module's flags, as LLVM does.
func (c libCall) wcslen() (length cell) {
	var size uint64
	for _, node := range c.module.Nodes() {
		if f := node.Fields(); len(f) == 3 && f[1].Text() == "wchar_size" && f[2].Const() != nil {
			size = f[2].Const().Uint()
		}
	}
	if size != 2 && size != 4 {
		unsupported("@wcslen in a module that states no wchar_size")
	}
	for ; ; length.bits++ {
		var character byte
		for k := range size {
			character |= c.byteOf(0, length.bits*size+k)
		}
		if character == 0 {
			return length
		}
	}
}

// span counts the first string's leading bytes that are in the second, or that are not.
func (c libCall) span(inside bool) uint64 {
	text, set := c.text(0, whole), c.text(1, whole)
	for i, b := range text {
		if (bytes.IndexByte(set, b) >= 0) != inside {
			return uint64(i)
		}
	}
	return uint64(len(text))
}

// leadingNumber matches the space, the sign, and what may be digits.
var leadingNumber = regexp.MustCompile(`^[ \t\n\v\f\r]*([-+]?)([0-9a-zA-Z]*)`)

// parseInteger reads the first argument as strtol does, and returns how many bytes belong to the number.
func (c libCall) parseInteger(base int, signed bool) (value cell, length uint64) {
	match := leadingNumber.FindStringSubmatch(string(c.text(0, whole)))
	digits := strings.ToLower(match[2])
	switch prefixed := strings.HasPrefix(digits, "0x"); {
	case base < 0 || base == 1 || base > 36, strings.HasPrefix(digits, "0b") && base <= 2: // which C23 reads anew
		unsupported("@" + c.in.v.Callee() + " in this base")
	case prefixed && (base == 0 || base == 16):
		base, digits = 16, digits[2:]
	case base == 0 && strings.HasPrefix(digits, "0"):
		base = 8
	case base == 0:
		base = 10
	}
	rest := strings.TrimLeft(digits, "0123456789abcdefghijklmnopqrstuvwxyz"[:base])
	if rest == digits && len(digits) == len(match[2]) {
		return cell{}, 0
	}
	most := lowBits(c.in.toWidth)
	if signed {
		most >>= 1
	}
	n, err := strconv.ParseUint(strings.TrimSuffix(digits, rest), base, 64)
	if err != nil || n > most {
		unsupported("a number for which @" + c.in.v.Callee() + " may set errno")
	}
	if match[1] == "-" {
		n = -n
	}
	return cell{bits: n}, uint64(len(match[0]) - len(rest))
}

func (c libCall) atoi() cell {
	value, _ := c.parseInteger(10, true)
	return value
}

func (c libCall) strtol(signed bool) cell {
	value, length := c.parseInteger(int(int32(c.int(2))), signed)
	if c.args[1] != (cell{}) {
		o, at := c.touch(c.in, &c.args[1], c.layout.StoreSize(ir.Ptr), 1, writes)
		c.write(o, at, ir.Ptr, []cell{c.offset(0, length)})
	}
	return value
}

func (c libCall) abs() cell {
	n := signExtend(c.int(0), c.in.width)
	if c.int(0) == 1<<(c.in.width-1) {
		return poisonCell
	}
	return cell{bits: uint64(max(n, -n))}
}

func (c libCall) ffs() cell {
	if c.int(0) == 0 {
		return cell{}
	}
	return cell{bits: uint64(bits.TrailingZeros64(c.int(0)) + 1)}
}

// mathNames gives the intrinsic of each function of libm whose name is not the intrinsic's.
var mathNames = map[string]string{"fmin": "minnum", "fmax": "maxnum", "scalbn": "ldexp", "fminimum_num": "minimumnum", "fmaximum_num": "maximumnum"}

// mathIntrinsic returns the intrinsic that computes what a function of libm does, or "". Nothing sets errno.
func mathIntrinsic(name string) string {
	base := mathBase(name)
	if other, renamed := mathNames[base]; renamed {
		return other
	}
	return base
}

// mathCall translates a call of libm that an interpreted intrinsic can stand for, and reports whether it is one.
func (t *translator) mathCall(in instr, at []slot) bool {
	name := mathIntrinsic(in.v.Callee())
	row := intrinsic.Named(name)
	if row == nil {
		return t.plainMathCall(in, name)
	}
	if !in.v.Type().IsFloat() || row.Check(in.v) != nil || meaningOf(name) == nil {
		return false
	}
	t.emit(in, func(m *machine, in *instr, _ []cell) { m.needHost(in.v.Callee()) })
	t.intrinsic(in, at)
	return true
}
