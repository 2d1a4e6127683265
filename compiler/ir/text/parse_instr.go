package text

import (
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
)

func (p *parser) instruction(pos ir.Pos) *ir.Value {
	var tail ir.Flags
	if p.tok.kind == tWord {
		tail = ir.FlagNamed(p.tok.text) & (ir.Tail | ir.MustTail | ir.NoTail)
	}
	if tail != 0 {
		if p.next(); !p.atWord("call") {
			p.expected("'call'")
		}
	}
	op := ir.OpNamed(p.tok.text)
	if p.tok.kind != tWord || !op.IsInstruction() {
		p.expected("an instruction (a block ends with a terminator, such as ret)")
	}
	p.next()
	v := ir.NewValue(op, ir.Void)
	v.SetPos(pos)
	v.SetFlags(tail)
	p.flags(v)
	switch {
	case op.IsCall():
		p.call(v)
	case op.IsPad() || op == ir.OpCatchRet || op == ir.OpCleanupRet:
		p.exceptionHandling(v)
	case op.IsTerminator():
		p.terminator(v)
	case op == ir.OpPhi:
		p.phi(v)
	case op >= ir.OpAlloca:
		p.memoryAccess(v)
	case op == ir.OpICmp || op == ir.OpFCmp:
		p.predicate(v)
		p.computation(v)
	default:
		p.computation(v)
	}
	for p.accept(',') {
		if v.Op() >= ir.OpAlloca && v.Op() <= ir.OpAtomicRMW && p.acceptWord("align") {
			v.SetAlign(p.alignment())
		} else if v.Op() == ir.OpAlloca && p.atWord("addrspace") {
			v.SetType(p.pointerTo(v.ElemType(), p.addrSpace(0)))
		} else {
			v.SetAttachments(append(v.Attachments(), p.attachment()))
		}
	}
	return v
}

func (p *parser) flags(v *ir.Value) {
	for allowed := v.Op().Flags(); allowed != 0 && p.tok.kind == tWord; p.next() {
		flag := ir.FlagNamed(p.tok.text)
		if !allowed.Has(flag) {
			return
		}
		v.SetFlags(v.Flags() | flag)
	}
}

func (p *parser) predicate(v *ir.Value) {
	pred, ok := ir.PredNamed(v.Op(), p.tok.text)
	if !ok || p.tok.kind != tWord {
		p.expected("a predicate of " + v.Op().String())
	}
	p.next()
	v.SetPred(pred)
}

// moreOperands moves past a comma, unless what follows is no operand.
func (p *parser) moreOperands() bool {
	if p.tok.kind != ',' {
		return false
	}
	ahead := p.peek()
	if ahead.kind == tMetaName || ahead.kind == tWord && (ahead.text == "align" || ahead.text == "addrspace") {
		return false
	}
	return p.accept(',')
}

func (p *parser) operand(of *ir.Value) *ir.Value {
	if of.IsConst() {
		return p.typedConstant()
	}
	return p.typedValue()
}

func (p *parser) operands(v *ir.Value, n int) {
	args := make([]*ir.Value, n)
	for i := range args {
		if i > 0 {
			p.punct(',')
		}
		args[i] = p.operand(v)
	}
	v.SetArgs(args...)
}

// pair reads two operands, for which an instruction states one type.
func (p *parser) pair(v *ir.Value) {
	if v.IsConst() {
		p.operands(v, 2)
		return
	}
	t := p.typ()
	x := p.value(t)
	p.punct(',')
	v.SetArgs(x, p.value(t))
}

// computation reads the operands of what is either an instruction or a
// constant expression, and works out the result's type.
func (p *parser) computation(v *ir.Value) {
	var t *ir.Type
	switch op := v.Op(); {
	case op.IsBinary():
		p.pair(v)
		t = v.Arg(0).Type()
	case op.Class() == ir.ClassCast:
		p.operands(v, 1)
		p.word("to")
		t = p.typ()
	case op == ir.OpICmp || op == ir.OpFCmp:
		p.pair(v)
		t = v.Arg(0).Type().WithScalar(ir.I1)
	case op == ir.OpFNeg || op == ir.OpFreeze:
		p.operands(v, 1)
		t = v.Arg(0).Type()
	case op == ir.OpSelect:
		p.operands(v, 3)
		t = v.Arg(1).Type()
	case op == ir.OpExtractElement:
		p.operands(v, 2)
		t = v.Arg(0).Type().Scalar()
	case op == ir.OpInsertElement:
		p.operands(v, 3)
		t = v.Arg(0).Type()
	case op == ir.OpShuffleVector:
		p.operands(v, 3)
		t = v.Arg(2).Type().WithScalar(v.Arg(0).Type().Scalar())
	case op == ir.OpExtractValue:
		p.operands(v, 1)
		t = ir.PathType(v.Arg(0).Type(), p.path(v))
	case op == ir.OpInsertValue:
		p.operands(v, 2)
		p.path(v)
		t = v.Arg(0).Type()
	default:
		t = p.gep(v)
	}
	if t == nil {
		p.failAt(v.Pos(), "the operands and indices of this %s do not fit its type", v.Op())
	}
	v.SetType(t)
}

func (p *parser) path(v *ir.Value) []int {
	p.punct(',')
	path := []int{int(p.uint(32))}
	for p.moreOperands() {
		path = append(path, int(p.uint(32)))
	}
	v.SetIndices(path...)
	return path
}

func (p *parser) gep(v *ir.Value) *ir.Type {
	v.SetElemType(p.typ())
	p.punct(',')
	args := append(make([]*ir.Value, 0, 3), p.operand(v))
	for p.moreOperands() {
		if v.IsConst() && p.acceptWord("inrange") { // on an index, up to LLVM 18
			v.SetKeywords(ir.Attrs{{Name: "inrange", Form: ir.AttrNumber, Value: strconv.Itoa(len(args))}})
		}
		args = append(args, p.operand(v))
	}
	v.SetArgs(args...)
	return ir.GEPType(v.ElemType(), args)
}

func (p *parser) phi(v *ir.Value) {
	v.SetType(p.typ())
	for more := p.tok.kind == '['; more; more = p.moreOperands() {
		p.punct('[')
		arg := p.value(v.Type())
		p.punct(',')
		v.AddIncoming(arg, p.blockName())
		p.punct(']')
	}
}

func (p *parser) memoryAccess(v *ir.Value) {
	switch v.Op() {
	case ir.OpAlloca:
		v.SetElemType(p.typ())
		v.SetType(p.pointerTo(v.ElemType(), 0))
		if p.moreOperands() {
			p.operands(v, 1)
		}
		return
	case ir.OpVAArg:
		p.operands(v, 1)
		p.punct(',')
		v.SetType(p.typ())
		return
	case ir.OpLoad:
		v.SetType(p.typ())
		p.punct(',')
		p.operands(v, 1)
	case ir.OpStore:
		p.operands(v, 2)
	case ir.OpCmpXchg:
		p.operands(v, 3)
		v.SetType(ir.StructType([]*ir.Type{v.Arg(1).Type(), ir.I1}, false))
	case ir.OpAtomicRMW:
		v.SetText(p.take(tWord, "an atomic operation").text)
		p.operands(v, 2)
		v.SetType(v.Arg(1).Type())
	}
	var words ir.Attrs
	for p.tok.kind == tWord && slices.Contains(atomicWords, p.tok.text) {
		words = append(words, p.attribute())
	}
	if words != nil {
		v.SetKeywords(words)
	}
}

var atomicWords = []string{"syncscope", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}
