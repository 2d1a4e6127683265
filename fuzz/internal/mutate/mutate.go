package mutate

import (
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/intrinsic"
)

// mutator changes one function. It leaves it valid, and mostly well defined: it keeps
// off what addresses, divisors and loop counts are computed from.
type mutator struct {
	*rand.Rand
	module, donor *ir.Module
	f             *ir.Func
	dialect       ir.Dialect
	cfg           *ir.CFG
	delicate      map[*ir.Value]bool

	at    *ir.Value   // the instruction that is being changed
	added []*ir.Value // to go before it
}

// mutations each report whether they applied to the instruction.
var mutations = []func(*mutator) bool{
	(*mutator).changeOperation, (*mutator).changeOperation, (*mutator).changeConstant, (*mutator).changeConstant,
	(*mutator).changeOperand, (*mutator).swapOperands, (*mutator).changeFlags, (*mutator).wrapOperand,
	(*mutator).splice, (*mutator).splice, (*mutator).splice, (*mutator).splice,
}

// Mutate makes a few changes to a function of m, some with pieces of the donor.
func Mutate(random *rand.Rand, m *ir.Module, f *ir.Func, donor *ir.Module, dialect ir.Dialect) {
	const mostTries = 200
	u := &mutator{Rand: random, module: m, donor: donor, f: f, dialect: dialect, cfg: ir.NewCFG(f)}
	u.markDelicate()
	instrs := slices.DeleteFunc(slices.Collect(f.Instrs()), func(v *ir.Value) bool { return u.delicate[v] || !u.cfg.Reachable(v.Block()) })
	for left, tries := 1+u.IntN(4+len(instrs)/2), 0; left > 0 && tries < mostTries && len(instrs) > 0; tries++ {
		if u.at, u.added = pick(u, instrs), nil; pick(u, mutations)(u) {
			u.at.Block().Insert(slices.Index(u.at.Block().Instrs(), u.at), u.added...)
			left--
		}
	}
}

func pick[T any](u *mutator, list []T) T { return list[u.IntN(len(list))] }

// families holds the instructions that can stand for each other.
var families = [][]string{
	{"add", "sub", "mul", "and", "or", "xor"}, {"shl", "lshr", "ashr"}, {"udiv", "urem"}, {"sdiv", "srem"},
	{"fadd", "fsub", "fmul", "fdiv"}, {"zext", "sext"}, {"sitofp", "uitofp"},
}

func familyOf(op ir.Op) []string {
	if i := slices.IndexFunc(families, func(f []string) bool { return slices.Contains(f, op.String()) }); i >= 0 {
		return families[i]
	}
	return nil
}

// isCommon reports whether any target has an intrinsic, and any operands will do for it.
func isCommon(row *intrinsic.Row) bool {
	return row != nil && row.Family != "" && !row.Guarded && !row.Rare && max(row.Since, row.CompiledSince, row.GPUSince) == 0
}

// commonRows holds those that can stand for each other, by their signature.
var commonRows = func() map[string][]*intrinsic.Row {
	bySignature := map[string][]*intrinsic.Row{}
	for row := range intrinsic.All() {
		if isCommon(row) {
			bySignature[row.Signature] = append(bySignature[row.Signature], row)
		}
	}
	return bySignature
}()

func rowOf(v *ir.Value) *intrinsic.Row { return intrinsic.Named(v.Intrinsic()) }

func isLiteral(v *ir.Value, arg int) bool { return v.Op() == ir.OpCall && rowOf(v).IsLiteral(v, arg) }

func isNumeric(t *ir.Type) bool {
	return !t.IsScalable() && (t.Scalar().IsInt() || t.Scalar() == ir.Half || t.Scalar() == ir.Float || t.Scalar() == ir.Double)
}

// freeOperands returns the operands of v for which any value of their type will do.
func freeOperands(v *ir.Value) (free []int) {
	first, end := 0, len(v.Args())
	switch op := v.Op(); {
	case op == ir.OpCall && isCommon(rowOf(v)):
		first, end = 1, 1+len(v.CallArgs())
	case op.IsDivision() || op.IsShift() || op == ir.OpExtractElement || op == ir.OpStore || op == ir.OpRet:
		end = min(end, 1)
	case op == ir.OpInsertElement || op == ir.OpShuffleVector:
		end = 2
	case !op.IsBinary() && op.Class() != ir.ClassCast && op != ir.OpICmp && op != ir.OpFCmp && op != ir.OpSelect:
		return nil
	}
	for i := first; i < end; i++ {
		if isNumeric(v.Arg(i).Type()) && !isLiteral(v, i-1) {
			free = append(free, i)
		}
	}
	return free
}

func (u *mutator) markDelicate() {
	u.delicate = map[*ir.Value]bool{}
	var mark func(v *ir.Value)
	mark = func(v *ir.Value) {
		if !v.IsLocal() || u.delicate[v] {
			return
		}
		// What is masked may be anything.
		if u.delicate[v] = true; (v.Op() == ir.OpAnd || v.Op() == ir.OpURem) && v.Arg(1).IsConst() || v.Op() == ir.OpLoad {
			return
		}
		for _, arg := range v.Args() {
			mark(arg)
		}
	}
	for v := range u.f.Instrs() {
		loops := func(to *ir.Block) bool { return u.cfg.Dominates(to, v.Block()) }
		isHeader := slices.ContainsFunc(u.cfg.Preds(v.Block()), func(from *ir.Block) bool { return u.cfg.Dominates(v.Block(), from) })
		if v.Op() == ir.OpPhi || v.Op().IsTerminator() && !isHeader && !slices.ContainsFunc(v.Blocks(), loops) {
			continue
		}
		free := freeOperands(v)
		for i, arg := range v.Args() {
			if !slices.Contains(free, i) && v.Op() != ir.OpFreeze && !arg.Type().IsAggregate() {
				mark(arg)
			}
		}
	}
}

// freeOperand returns one of those of the instruction, or -1.
func (u *mutator) freeOperand() int {
	if free := freeOperands(u.at); free != nil {
		return pick(u, free)
	}
	return -1
}

// inScope returns the numbers that the instruction could use.
func (u *mutator) inScope() []*ir.Value {
	b := u.at.Block()
	values := slices.Concat(u.f.Params(), b.Instrs()[:slices.Index(b.Instrs(), u.at)])
	for b = u.cfg.Idom(b); b != nil; b = u.cfg.Idom(b) {
		values = append(values, b.Instrs()[:len(b.Instrs())-1]...)
	}
	return slices.DeleteFunc(values, func(v *ir.Value) bool { return !isNumeric(v.Type()) })
}

func (u *mutator) add(v *ir.Value) *ir.Value {
	u.added = append(u.added, v)
	return v
}

func (u *mutator) changeOperation() bool {
	v, family := u.at, familyOf(u.at.Op())
	switch {
	case v.Op() == ir.OpICmp:
		v.SetPred(ir.EQ + ir.Pred(u.IntN(10)))
	case v.Op() == ir.OpFCmp:
		v.SetPred(ir.FOEQ + ir.Pred(u.IntN(14)))
	case v.Op() == ir.OpCall && isCommon(rowOf(v)):
		return u.changeIntrinsic()
	case family == nil:
		return false
	default:
		v.SetOp(ir.OpNamed(pick(u, family)))
		v.SetFlags(v.Flags() & u.dialect.Flags(v.Op()))
	}
	return true
}

func (u *mutator) changeIntrinsic() bool {
	v := u.at
	other := pick(u, commonRows[rowOf(v).Signature])
	if other.Check(v) != nil { // v has an older spelling
		return false
	}
	v.SetArg(0, other.Call(u.module, u.dialect, v.Type(), v.CallArgs()...).Arg(0))
	v.SetCallAttrs(ir.CallAttrs{})
	return true
}

func (u *mutator) changeFlags() bool {
	const ofIntegers = 1<<8 - 1
	allowed := u.dialect.Flags(u.at.Op()) & ofIntegers
	if allowed == 0 || u.at.Op() == ir.OpGEP {
		return false
	}
	u.at.SetFlags(u.at.Flags() ^ ir.Flags(u.Uint32())&allowed)
	return true
}

func (u *mutator) swapOperands() bool {
	free := freeOperands(u.at)
	if len(free) < 2 {
		return false
	}
	i, j := free[len(free)-2], free[len(free)-1]
	x, y := u.at.Arg(i), u.at.Arg(j)
	if x.Type() != y.Type() {
		return false
	}
	u.at.SetArg(i, y)
	u.at.SetArg(j, x)
	return true
}

// constant returns one at a boundary, or near an old one.
func (u *mutator) constant(t *ir.Type, old *ir.Value) *ir.Value {
	if t.IsVector() {
		if old = old.Member(0); u.IntN(3) > 0 || t.Len() > 64 {
			return ir.Splat(t, u.constant(t.Elem(), old))
		}
		lanes := make([]*ir.Value, t.Len())
		for i := range lanes {
			lanes[i] = u.constant(t.Elem(), old)
		}
		return ir.NewConst(ir.OpAggregate, t, lanes...)
	}
	n, width := new(big.Int), t.Bits()
	switch way := u.IntN(4); {
	case way == 0 && old != nil && (old.Op() == ir.OpInt || old.Op() == ir.OpFloat):
		n.Set(old.Big())
	case t.IsFloat(): // zero, one or infinity, of either sign
		exponent := map[int]uint{16: 5, 32: 8, 64: 11}[width]
		n.SetInt64(pick(u, []int64{0, 1<<(exponent-1) - 1, 1<<exponent - 1})|int64(u.IntN(2))<<exponent).Lsh(n, uint(width)-1-exponent)
		return ir.ConstBig(t, n)
	case way == 1:
		n.SetBit(n, width-1, 1)
	case way == 2:
		n.SetBit(n, u.IntN(width), 1)
	}
	return ir.ConstBig(t, n.Add(n, big.NewInt(int64(u.IntN(4)-2))))
}

func (u *mutator) changeConstant() bool {
	v := u.at
	if v.Op().IsShift() && v.Arg(1).IsConst() && isNumeric(v.Type()) {
		v.SetArg(1, ir.ConstInt(v.Type(), int64(u.IntN(v.Type().Scalar().Bits()))))
		return true
	}
	i := u.freeOperand()
	if i < 0 || !v.Arg(i).IsConst() && (i == 0 || u.IntN(2) == 0) {
		return false
	}
	v.SetArg(i, u.constant(v.Arg(i).Type(), v.Arg(i)))
	return true
}

// valueOf returns a value in scope, of this type if there is one, or else converted.
func (u *mutator) valueOf(t *ir.Type) *ir.Value {
	all := u.inScope()
	if alike := slices.DeleteFunc(slices.Clone(all), func(v *ir.Value) bool { return v.Type() != t }); len(alike) > 0 {
		return pick(u, alike)
	} else if len(all) == 0 {
		return u.constant(t, ir.Zero(t))
	}
	return u.convert(pick(u, all), t)
}

func (u *mutator) changeOperand() bool {
	i := u.freeOperand()
	if i >= 0 {
		u.at.SetArg(i, u.valueOf(u.at.Arg(i).Type()))
	}
	return i >= 0
}

func (u *mutator) wrapOperand() bool {
	i := u.freeOperand()
	if i < 0 {
		return false
	}
	x := u.at.Arg(i)
	t, names := x.Type(), families[0]
	if t.Scalar().IsFloat() {
		names = []string{"fadd", "fsub", "fmul"}
	}
	y := u.constant(t, ir.Zero(t))
	if u.IntN(2) == 0 {
		y = u.valueOf(t)
	}
	u.at.SetArg(i, u.add(ir.Binary(ir.OpNamed(pick(u, names)), 0, x, y)))
	return true
}
