package gen

import (
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file calls the C library. A signature is the result, and then the arguments:
//
//	i, l, p, v  an int, a long, a pointer, void
//	o           an int of which only the sign is determined
//	z           an int of which only zero or not is
//	r           a pointer into the first argument, or null
//	s, m        a string, and memory of which n bytes can be read
//	d           room for any string; D is the same, and holds one
//	c, n, N     a character, a length within each m, and any small length
//	b, k        a base, and the size of d as a fortified function takes it
//	0           null
//	f           a format, and what it prints
var signatures = map[string]string{
	"malloc": "p l", "calloc": "p ll", "realloc": "p pl", "free": "v p", "_Znwm": "p l", "_ZdlPv": "v p", "abort": "v ",

	"strlen": "l s", "strnlen": "l sN", "strcmp": "o ss", "strncmp": "o ssN", "memcmp": "o mmn", "bcmp": "z mmn",
	"strchr": "r sc", "strrchr": "r sc", "memchr": "r mcn", "strcpy": "r ds", "stpcpy": "r ds", "strncpy": "r dsN", "strcat": "r Ds",
	"memcpy": "r dmn", "memmove": "r dmn", "memset": "r dcN",

	"memrchr": "r mcn", "mempcpy": "r dmn", "memccpy": "r dmcn", "stpncpy": "r dsN", "strncat": "r DsN", "strlcpy": "l dsN",
	"strstr": "r ss", "strspn": "l ss", "strcspn": "l ss", "strpbrk": "r ss", "bcopy": "v mdn", "bzero": "v dN",
	"__memcpy_chk": "r dmnk", "__memmove_chk": "r dmnk", "__memset_chk": "r dcNk", "__strcpy_chk": "r dsk", "__strncpy_chk": "r dsNk",
	"atoi": "i s", "atol": "l s", "strtol": "l s0b", "ffs": "i i", "ffsl": "i l", "isdigit": "z c", "isascii": "z c", "toascii": "i c",
	"printf": "i f", "puts": "x s", "putchar": "x c", "sprintf": "i df", "snprintf": "i dNf",
}

// Any runner has the first of these, and only the interpreter the others.
var (
	commonLibrary = strings.Fields("strlen strnlen strcmp strncmp memcmp memcmp bcmp strchr strrchr memchr memchr strcpy stpcpy strncpy strcat memcpy memmove memset")
	wholeLibrary  = append(strings.Fields(`memrchr mempcpy memccpy stpncpy strncat strlcpy strstr strspn strcspn strpbrk bcopy bzero __memcpy_chk
		__memmove_chk __memset_chk __strcpy_chk __strncpy_chk atoi atol strtol ffs ffsl isdigit isascii toascii printf puts putchar sprintf snprintf`), commonLibrary...)
)

func (g *generator) libraryType(letter rune) *ir.Type {
	switch {
	case letter == 'v':
		return ir.Void
	case strings.ContainsRune("iozxcb", letter):
		return ir.I32
	case strings.ContainsRune("lnNk", letter):
		return ir.I64
	case letter == '0':
		return g.module.PointerTo(g.bytePointer(0), 0)
	}
	return g.bytePointer(0)
}

func (b *builder) callLibrary(name string, args ...*ir.Value) *ir.Value {
	result, takes, _ := strings.Cut(signatures[name], " ")
	var params []*ir.Type
	for _, letter := range takes {
		params = append(params, b.libraryType(letter))
	}
	t := ir.FuncType(b.libraryType(rune(result[0])), params, strings.HasSuffix(takes, "f"))
	b.promised = true // flags must be tried with the whole library
	var attrs ir.CallAttrs
	if name == "malloc" || name == "calloc" {
		attrs = b.allocatorAttrs(name)
	} else if name == "free" && b.config.Dialect >= allocKindSince {
		attrs = ir.CallAttrs{Func: allocKind("free"), Params: []ir.Attrs{words("allocptr")}}
	}
	return b.emit(ir.Call(b.declare(name, t, attrs), args...))
}

// allocKindSince is the release from which LLVM knows an allocator by its attributes, and not by its name.
const allocKindSince ir.Dialect = 15

func allocKind(kind string) ir.Attrs {
	return ir.Attrs{{Name: "allockind", Form: ir.AttrParens, Value: `"` + kind + `"`}, {Name: "alloc-family", Form: ir.AttrPair, Value: "malloc"}}
}

func (g *generator) allocatorAttrs(name string) ir.CallAttrs {
	attrs, kind, size := ir.CallAttrs{Result: words("noalias")}, "alloc,uninitialized", "0"
	if name == "calloc" {
		kind, size = "alloc,zeroed", "0,1"
	}
	if g.config.Dialect >= allocKindSince {
		attrs.Func = append(allocKind(kind), ir.Attr{Name: "allocsize", Form: ir.AttrParens, Value: size})
	}
	return attrs
}

// longestText is with its last zero, and roomBytes holds what any function makes of two.
const longestText, roomBytes = 17, 64

// libraryCall gathers the arguments of one call.
type libraryCall struct {
	*builder
	readable int    // the fewest bytes that an argument has
	letters  string // of the last constant string
	room     *region
}

// someLetters are alike, in a run, digits, or anything.
func (g *generator) someLetters() string {
	letters := make([]byte, oneOf(g.Choices, g.below(4), g.below(9), g.below(longestText)))
	first, way := oneOf(g.Choices, 'a', '0', byte(g.below(256)), byte(g.between(120, 250))), g.below(5)
	for i := range letters {
		letters[i] = [...]byte{first + byte(i), first + byte(g.below(3)), first, byte(g.below(256)), " -+0x19a"[g.below(8)]}[way]
	}
	return string(letters)
}

func (b *builder) literal(letters string) *ir.Value {
	text := ir.NewConst(ir.OpString, ir.ArrayType(uint64(len(letters)+1), ir.I8))
	text.SetText(letters + "\x00")
	if t := b.constantGlobal(text); !b.config.Dialect.TypedPointers() {
		return t.pointer
	}
	ref := b.module.Globals()[len(b.module.Globals())-1].Ref()
	return ir.NewConst(ir.OpBitCast, b.bytePointer(0), ref)
}

// text returns a string: a literal, its end, one of two, or bytes of the program's.
func (c *libraryCall) text() *ir.Value {
	if c.oneIn(3) || !c.uses("global") {
		size := c.between(1, longestText)
		r := c.place(ir.ArrayType(uint64(size), ir.I8), true)
		r.typ, c.readable = ir.I8, min(c.readable, size)
		c.storeTo(c.at(r, size-1), ir.Zero(ir.I8))
		return r.pointer
	}
	letters := c.someLetters()
	if c.letters != "" && c.oneIn(2) { // like the other
		letters = c.letters[:c.below(len(c.letters)+1)] + letters[:min(len(letters), c.below(2))]
		letters = letters[:min(len(letters), longestText-1)]
	}
	pointer, size := c.literal(letters), len(letters)+1
	switch c.letters = letters; c.below(8) {
	case 0:
		most := c.below(size)
		pointer, size = c.gep(ir.I8, pointer, c.within(ir.I64, 0, most)), size-most
	case 1:
		other := c.someLetters()
		pointer, size = c.choice(c.condition(ir.I1), pointer, c.literal(other)), min(size, len(other)+1)
	}
	c.readable = min(c.readable, size)
	return pointer
}

// character is mostly near those of the last literal, and is widened as a signed or an unsigned char.
func (c *libraryCall) character() *ir.Value {
	near := int(int8((c.letters + "\x00")[c.below(len(c.letters)+1)]))
	switch c.below(5) {
	case 0:
		return ir.ConstInt(ir.I32, int64(near+oneOf(c.Choices, 0, 0, 256, 1)))
	case 1:
		return c.operand(ir.I32)
	case 2:
		return c.within(ir.I32, near-2, near+2)
	}
	return c.castTo(oneOf(c.Choices, ir.OpSExt, ir.OpZExt), c.within(ir.I8, max(near-2, -128), min(near+2, 126)), ir.I32)
}

func (c *libraryCall) length(most int) *ir.Value {
	if c.oneIn(4) {
		return c.within(ir.I64, 0, most)
	}
	return ir.ConstInt(ir.I64, int64(oneOf(c.Choices, most, max(most-1, 0), c.below(most+1), min(most, 1<<c.below(4)))))
}

var formats = []string{"", "x", "text\n", "%%", "%c", "%s", "%s\n", "%d", "a%xb%s"}

func (c *libraryCall) format() []*ir.Value {
	format := pick(c.Choices, formats)
	args := []*ir.Value{c.literal(format)}
	for _, rest := range strings.Split(format, "%")[1:] {
		if strings.HasPrefix(rest, "s") {
			args = append(args, c.text())
		} else if rest != "" {
			args = append(args, c.operand(ir.I32))
		}
	}
	return args
}

func (c *libraryCall) argument(letter rune) *ir.Value {
	switch letter {
	case 's', 'm':
		return c.text()
	case 'd', 'D':
		c.room = new(c.reserve(ir.ArrayType(roomBytes, ir.I8), true))
		if c.storeTo(*c.room, ir.Zero(c.room.typ)); letter == 'D' && c.oneIn(2) {
			c.callLibrary("strcpy", c.room.pointer, c.text())
		}
		return c.room.pointer
	case 'c':
		return c.character()
	case 'n':
		return c.length(c.readable)
	case 'N':
		return c.length(min(c.readable+2, longestText))
	case 'b':
		return ir.ConstInt(ir.I32, oneOf[int64](c.Choices, 10, 0, 16, 8, 36))
	case 'k':
		return ir.ConstInt(ir.I64, oneOf[int64](c.Choices, roomBytes, -1))
	case '0':
		return ir.Zero(c.libraryType(letter))
	}
	return c.operand(c.libraryType(letter))
}

// sweepLibrary makes several calls at once, as each function has many folds that few arguments fit.
func (b *builder) sweepLibrary() {
	for range b.between(3, 8) / min(b.repeats, 3) {
		b.useLibrary()
	}
}

func (b *builder) useLibrary() {
	name := pick(b.Choices, commonLibrary)
	if b.givesIR() {
		name = pick(b.Choices, wholeLibrary)
	}
	result, takes, _ := strings.Cut(signatures[name], " ")
	if !b.uses(name) || strings.HasSuffix(takes, "f") && !b.uses("global") {
		return
	}
	c := &libraryCall{builder: b, readable: longestText}
	var args []*ir.Value
	for _, letter := range takes {
		if letter == 'f' {
			args = append(args, c.format()...)
		} else {
			args = append(args, c.argument(letter))
		}
	}
	if call := b.callLibrary(name, args...); c.room == nil && name != "printf" || b.oneIn(2) {
		c.useResult(result, call)
	}
	if c.room != nil {
		start := c.room.through(c.room.pointer)
		start.typ = ir.I64
		b.offer(b.loadFrom(start))
		b.offer(b.loadFrom(b.at(start, 8)))
	}
}

func (c *libraryCall) useResult(kind string, call *ir.Value) {
	switch kind {
	case "i", "l":
		if c.oneIn(3) {
			call = c.compareInt(oneOf(c.Choices, ir.EQ, ir.NE, ir.UGT), call, c.below(2))
		}
		c.offer(call)
	case "o":
		c.offer(c.compareInt(oneOf(c.Choices, ir.EQ, ir.NE, ir.EQ, ir.SLT, ir.SGT), call, 0))
	case "z":
		c.offer(c.compareInt(oneOf(c.Choices, ir.EQ, ir.NE), call, 0))
	case "r":
		first := call.CallArgs()[0]
		switch c.below(4) {
		case 0:
			c.offer(c.emit(ir.Compare(ir.EQ, call, first)))
		case 1:
			found := c.emit(ir.Select(c.isNotNull(call), call, first))
			c.offer(c.emit(ir.Binary(ir.OpSub, 0, c.castTo(ir.OpPtrToInt, found, ir.I64), c.castTo(ir.OpPtrToInt, first, ir.I64))))
		default:
			c.offer(c.isNotNull(call))
		}
	}
}

// scan finds the end of a string, or where two differ, by a loop of its own.
func (b *builder) scan() {
	if b.rounds(longestText) < longestText {
		return
	}
	c := &libraryCall{builder: b, readable: longestText}
	x, y := c.text(), c.text()
	head := b.newJoin([]*ir.Type{oneOf(b.Choices, ir.I64, ir.I32)})
	exit := b.newJoin(head.types)
	b.jump(head, ir.Zero(head.types[0]))
	b.startBlock(head.block)
	index := b.resize(head.phis[0], ir.I64, ir.OpZExt)
	read := func(s *ir.Value) *ir.Value { return b.emit(ir.Load(ir.I8, b.gep(ir.I8, s, index), 1)) }
	letter := read(x)
	if b.oneIn(3) {
		b.leaveUnless(b.emit(ir.Compare(ir.EQ, letter, read(y))), exit, head.phis)
	}
	next := b.stepped(ir.OpAdd, head.phis[0], ir.ConstInt(head.types[0], 1))
	b.supply(head, []*ir.Value{next})
	b.supply(exit, []*ir.Value{oneOf(b.Choices, head.phis[0], next)})
	b.emit(ir.Branch(b.compareInt(ir.NE, letter, 0), head.block, exit.block))
	b.work += 6 * longestText * b.repeats
	b.enter(exit)
}
