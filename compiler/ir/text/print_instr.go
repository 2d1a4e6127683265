package text

import "github.com/irsift/irsift/compiler/ir"

func (p *printer) instruction(v *ir.Value) {
	op := v.Op()
	if op == ir.OpDebug {
		p.str("  #").str(v.Text()).str("(")
		for i, arg := range v.Args() {
			p.comma(i).value(arg)
		}
		p.str(")")
		return
	}
	if v.Type() != ir.Void {
		p.value(v).str(" = ")
	}
	if tail := v.Flags() & (ir.Tail | ir.MustTail | ir.NoTail); tail != 0 {
		p.str(string(tail.Append(nil)[1:])).str(" ")
	}
	p.str(op.String()).modifiers(v)
	switch {
	case op.IsCall():
		p.call(v)
	case op.IsPad() || op == ir.OpCatchRet || op == ir.OpCleanupRet:
		p.exceptionHandling(v)
	case op.IsTerminator():
		p.terminator(v)
	case op == ir.OpPhi:
		p.str(" ").typ(v.Type()).str(" ")
		for i, arg := range v.Args() {
			p.comma(i).str("[ ").value(arg).blockName(", %", v.Blocks()[i]).str(" ]")
		}
	case op >= ir.OpAlloca:
		p.memoryAccess(v)
	default:
		p.str(" ").computation(v)
	}
}

func (p *printer) label(b *ir.Block) *printer { return p.blockName("label %", b) }

func (p *printer) labelList(blocks []*ir.Block) *printer {
	for i, b := range blocks {
		p.comma(i).label(b)
	}
	return p
}

func (p *printer) terminator(v *ir.Value) {
	args, blocks := v.Args(), v.Blocks()
	switch v.Op() {
	case ir.OpRet, ir.OpResume:
		if p.str(" ").typedList(args); len(args) == 0 {
			p.str("void")
		}
	case ir.OpBr:
		p.str(" ").typedList(args).comma(len(args)).labelList(blocks)
	case ir.OpIndirectBr:
		p.str(" ").typed(args[0]).str(", [").labelList(blocks).str("]")
	case ir.OpSwitch:
		p.str(" ").typed(args[0]).str(", ").label(blocks[0]).str(" [\n")
		for i := 1; i < len(args); i++ {
			p.str("    ").typed(args[i]).str(", ").label(blocks[i]).str("\n")
		}
		p.str("  ]")
	}
}

func (p *printer) exceptionHandling(v *ir.Value) {
	args, blocks := v.Args(), v.Blocks()
	switch v.Op() {
	case ir.OpLandingPad:
		if p.str(" ").typ(v.Type()); v.Flags().Has(ir.Cleanup) {
			p.str("\n          cleanup")
		}
		for _, clause := range args {
			if clause.Type().Kind() == ir.KindArray {
				p.str("\n          filter ").typed(clause)
			} else {
				p.str("\n          catch ").typed(clause)
			}
		}
	case ir.OpCatchRet:
		p.str(" from ").value(args[0]).str(" to ").label(blocks[0])
	case ir.OpCleanupRet:
		p.str(" from ").value(args[0]).unwind(blocks)
	case ir.OpCatchSwitch:
		handlers := len(blocks)
		if !v.Flags().Has(ir.UnwindsToCaller) {
			handlers--
		}
		p.str(" within ").value(args[0]).str(" [").labelList(blocks[:handlers]).str("]").unwind(blocks[handlers:])
	default:
		p.str(" within ").value(args[0]).str(" [").typedList(args[1:]).str("]")
	}
}

func (p *printer) unwind(to []*ir.Block) {
	if p.str(" unwind ").labelList(to); len(to) == 0 {
		p.str("to caller")
	}
}

func (p *printer) memoryAccess(v *ir.Value) {
	switch v.Op() {
	case ir.OpAlloca:
		p.str(" ").typ(v.ElemType()).comma(len(v.Args())).typedList(v.Args())
	case ir.OpLoad:
		p.str(" ").typ(v.Type()).str(", ").typed(v.Arg(0))
	case ir.OpVAArg:
		p.str(" ").typed(v.Arg(0)).str(", ").typ(v.Type())
	case ir.OpFence:
	default:
		p.str(" ").typedList(v.Args())
	}
	if p.attributes(v.Keywords()); v.Align() != 0 {
		p.str(", align ").int(int(v.Align()))
	}
	if v.Op() == ir.OpAlloca && v.Type().AddrSpace() != 0 {
		p.str(",").addrSpace(v.Type().AddrSpace(), 0)
	}
}

func (p *printer) call(v *ir.Value) {
	attrs, t, args := v.CallAttrs(), v.ElemType(), v.CallArgs()
	p.callPrefix(attrs).addrSpace(v.Arg(0).Type().AddrSpace(), p.module.Layout().ProgramSpace())
	if !t.IsVariadic() && len(args) == len(t.Params()) {
		t = t.Result()
	}
	p.str(" ").typ(t).str(" ").value(v.Arg(0)).str("(")
	for i, arg := range args {
		p.comma(i).typ(arg.Type()).attributes(attrs.Param(i)).str(" ").value(arg)
	}
	if v.Flags().Has(ir.MustTail) && v.Block().Func().ValueType().IsVariadic() {
		p.comma(len(args)).str("...")
	}
	p.str(")").group(attrs.Func)
	if bundles := v.Bundles(); len(bundles) > 0 {
		rest := v.Args()[1+len(args):]
		p.str(" [ ")
		for i, b := range bundles {
			p.comma(i).quoted(b.Tag).str("(").typedList(rest[:b.Len]).str(")")
			rest = rest[b.Len:]
		}
		p.str(" ]")
	}
	switch blocks := v.Blocks(); v.Op() {
	case ir.OpInvoke:
		p.str("\n          to ").label(blocks[0]).unwind(blocks[1:])
	case ir.OpCallBr:
		p.str("\n          to ").label(blocks[0]).str(" [").labelList(blocks[1:]).str("]")
	}
}
