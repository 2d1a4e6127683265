package text

import "github.com/irsift/irsift/compiler/ir"

func (p *parser) terminator(v *ir.Value) {
	switch v.Op() {
	case ir.OpRet:
		if t := p.typeOrVoid(); t != ir.Void {
			v.SetArgs(p.value(t))
		}
	case ir.OpResume:
		p.operands(v, 1)
	case ir.OpBr:
		if p.atWord("label") {
			v.SetBlocks(p.label())
			return
		}
		p.operands(v, 1)
		p.punct(',')
		then := p.label()
		p.punct(',')
		v.SetBlocks(then, p.label())
	case ir.OpSwitch:
		p.switchEntry(v)
		p.punct('[')
		for !p.accept(']') {
			p.switchEntry(v)
		}
	case ir.OpIndirectBr:
		p.operands(v, 1)
		p.punct(',')
		p.labelList(v)
	}
}

func (p *parser) switchEntry(v *ir.Value) {
	arg := p.typedValue()
	p.punct(',')
	v.AddIncoming(arg, p.label())
}

func (p *parser) addLabel(v *ir.Value) { v.SetBlocks(append(v.Blocks(), p.label())...) }

func (p *parser) labelList(v *ir.Value) {
	p.punct('[')
	p.list(']', func() { p.addLabel(v) })
}

func (p *parser) addOperand(v *ir.Value) { v.SetArgs(append(v.Args(), p.typedValue())...) }

func (p *parser) exceptionHandling(v *ir.Value) {
	switch v.Op() {
	case ir.OpLandingPad:
		v.SetType(p.typ())
		p.flags(v)
		for p.acceptWord("catch") || p.acceptWord("filter") {
			p.addOperand(v)
		}
	case ir.OpCatchRet:
		p.pad(v, "from")
		p.word("to")
		p.addLabel(v)
	case ir.OpCleanupRet:
		p.pad(v, "from")
		p.unwind(v)
	case ir.OpCatchSwitch:
		v.SetType(ir.Token)
		p.pad(v, "within")
		p.labelList(v)
		if !p.unwind(v) {
			v.SetFlags(ir.UnwindsToCaller)
		}
	default:
		v.SetType(ir.Token)
		p.pad(v, "within")
		p.punct('[')
		p.list(']', func() { p.addOperand(v) })
	}
}

func (p *parser) pad(v *ir.Value, word string) {
	p.word(word)
	v.SetArgs(p.value(ir.Token))
}

// unwind reports whether the destination is a block.
func (p *parser) unwind(v *ir.Value) bool {
	if p.word("unwind"); p.acceptWord("to") {
		p.word("caller")
		return false
	}
	p.addLabel(v)
	return true
}

func (p *parser) call(v *ir.Value) {
	attrs := ir.CallAttrs{Conv: p.convention(), Result: p.valueAttributes()}
	space := p.addrSpace(p.layout.ProgramSpace())
	t := p.typeOrVoid()
	callee := p.value(ir.PointerType(nil, space))
	args := append(make([]*ir.Value, 0, 4), callee)
	p.punct('(')
	p.paramList(func() {
		argType := p.paramType()
		if argType != ir.Metadata {
			setParamAttrs(&attrs, len(args)-1, p.valueAttributes())
		}
		args = append(args, p.value(argType))
	})
	if t.Kind() != ir.KindFunc {
		params := make([]*ir.Type, 0, 8)
		for _, arg := range args[1:] {
			params = append(params, arg.Type())
		}
		t = ir.FuncType(p.checkedResult(t), params, false)
	}
	if p.header.TypedPointers && callee.Op() == ir.OpGlobal {
		args[0] = ir.GlobalRef(callee.Name(), ir.PointerType(t, space))
		args[0].SetPos(v.Pos())
	}
	v.SetArgs(args...)
	v.SetElemType(t)
	v.SetType(t.Result())
	p.funcAttributes(attrs, v.SetCallAttrs)
	if p.accept('[') {
		p.list(']', func() { p.bundle(v) })
	}
	if v.Op() == ir.OpCall {
		return
	}
	p.word("to")
	p.addLabel(v)
	if v.Op() == ir.OpCallBr {
		p.labelList(v)
	} else {
		p.word("unwind")
		p.addLabel(v)
	}
}

func (p *parser) bundle(v *ir.Value) {
	tag, before := p.str(), len(v.Args())
	p.punct('(')
	p.list(')', func() { p.addOperand(v) })
	v.SetBundles(append(v.Bundles(), ir.Bundle{Tag: tag, Len: len(v.Args()) - before}))
}
