package text

import (
	"math/big"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
)

func (p *printer) typed(v *ir.Value) *printer { return p.typ(v.Type()).str(" ").value(v) }

func (p *printer) typedList(list []*ir.Value) *printer {
	for i, v := range list {
		p.comma(i).typed(v)
	}
	return p
}

func (p *printer) value(v *ir.Value) *printer {
	if v.IsLocal() {
		if v.Name() == "" {
			return p.str("%").int(int(p.numbers.values[v.ID()]))
		}
		return p.name("%", v.Name())
	}
	switch op := v.Op(); op {
	case ir.OpInt:
		p.out = appendInteger(p.out, v)
	case ir.OpFloat:
		p.out = appendFloat(p.out, v)
	case ir.OpGlobal:
		p.globalName(v.Name())
	case ir.OpString:
		p.str("c").quoted(v.Text())
	case ir.OpAggregate:
		p.aggregate(v)
	case ir.OpSplat, ir.OpPtrAuth:
		p.str(op.String()).str(" (").typedList(v.Args()).str(")")
	case ir.OpBlockAddress:
		p.blockAddress(v)
	case ir.OpDSOLocalEquivalent, ir.OpNoCFI:
		p.str(op.String()).str(" ").value(v.Arg(0))
	case ir.OpAsm:
		p.str("asm").attributes(v.Keywords()).str(" ").quoted(v.Text()).str(", ").quoted(v.Name())
	case ir.OpMeta:
		p.meta(v.Meta())
	case ir.OpMetaValue:
		p.typed(v.Arg(0))
	case ir.OpArgList:
		p.str("!DIArgList(").typedList(v.Args()).str(")")
	default:
		if p.str(op.String()); op.IsInstruction() {
			p.modifiers(v).str(" (").computation(v).str(")")
		}
	}
	return p
}

func appendInteger(dst []byte, c *ir.Value) []byte {
	switch bits := c.Type().Bits(); {
	case bits == 1:
		return strconv.AppendBool(dst, c.Uint() != 0)
	case bits <= 64:
		return strconv.AppendInt(dst, c.Int(), 10)
	default:
		n := c.Big()
		if n.Bit(bits-1) != 0 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(bits)))
		}
		return n.Append(dst, 10)
	}
}

func (p *printer) aggregate(v *ir.Value) {
	opener, closer := "{ ", " }"
	switch t := v.Type(); {
	case t.IsVector():
		opener, closer = "<", ">"
	case t.Kind() == ir.KindArray:
		opener, closer = "[", "]"
	case t.IsPacked():
		opener, closer = "<{ ", " }>"
	}
	p.str(opener).typedList(v.Args()).str(closer)
}

func (p *printer) blockAddress(v *ir.Value) {
	p.str("blockaddress(").value(v.Arg(0)).str(", ")
	f := p.module.Func(v.Arg(0).Name())
	if f == nil || !ir.IsUnnamed(v.Text()) {
		p.name("%", v.Text()).str(")")
		return
	}
	if p.labels[f] == nil {
		p.labels[f] = map[string]int{}
		numbers := numberLocals(f)
		for _, b := range f.Blocks() {
			p.labels[f][b.Name()] = int(numbers.blocks[b.ID()])
		}
	}
	p.str("%").int(p.labels[f][v.Text()]).str(")")
}

// modifiers prints what stands between an opcode and the operands.
func (p *printer) modifiers(v *ir.Value) *printer {
	p.out = (v.Flags() &^ (ir.Tail | ir.MustTail | ir.NoTail | ir.Cleanup | ir.UnwindsToCaller)).Append(p.out)
	switch v.Op() {
	case ir.OpICmp, ir.OpFCmp:
		p.str(" ").str(v.Pred().String())
	case ir.OpAtomicRMW:
		p.str(" ").str(v.Text())
	case ir.OpGEP:
		if words := v.Keywords(); len(words) > 0 && words[0].Form != ir.AttrNumber {
			p.attributes(words)
		}
	}
	return p
}

// computation prints the operands of an instruction or constant expression.
func (p *printer) computation(v *ir.Value) *printer {
	switch op := v.Op(); {
	case !v.IsConst() && (op.IsBinary() || op == ir.OpICmp || op == ir.OpFCmp):
		return p.typed(v.Arg(0)).str(", ").value(v.Arg(1))
	case op.Class() == ir.ClassCast:
		return p.typed(v.Arg(0)).str(" to ").typ(v.Type())
	case op == ir.OpGEP:
		p.typ(v.ElemType())
		inRange, marked := v.Keywords().Get("inrange")
		for i, arg := range v.Args() {
			if p.str(", "); marked && inRange.Form == ir.AttrNumber && inRange.Uint() == uint64(i) {
				p.str("inrange ")
			}
			p.typed(arg)
		}
		return p
	}
	p.typedList(v.Args())
	for _, index := range v.Indices() {
		p.str(", ").int(index)
	}
	return p
}
