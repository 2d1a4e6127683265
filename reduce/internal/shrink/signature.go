package shrink

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// parameters builds a reduction of the parameters that are used, or are not.
func parameters(used bool) reduction {
	return inBodies(func(_ *State, f *ir.Func, add func(a, b int)) {
		isUsed := make([]bool, f.NumValues())
		eachOperand(f, func(v *ir.Value) {
			if v.IsLocal() {
				isUsed[v.ID()] = true
			}
		})
		for _, param := range f.Params() {
			if isUsed[param.ID()] == used && !strings.HasPrefix(param.Name(), sinkPrefix) {
				add(param.ID(), 0)
			}
		}
	}, func(b *body, items []item) {
		b.constants = true
		for _, it := range items {
			if param := b.values[it.A]; param != nil && used {
				b.replace(param, shortestConstant(param.Type()))
			} else if param != nil {
				b.remove(param)
			}
		}
	}).named("arguments")
}

// declaredParameters drops the parameters of declarations, the last first, with
// the arguments of their calls.
var declaredParameters = reduction{
	names: []string{"arguments"},
	list: func(s *State) (offers []offer) {
		for _, f := range s.module().Funcs() {
			for _, param := range f.Params() {
				if f.IsDecl() && !ir.IsIntrinsic(f.Name()) && !s.executed {
					offers = append(offers, offer{Item: item{Name: f.Name(), A: param.ID()}})
				}
			}
		}
		return offers
	},
	apply: func(e *edit, items []item) {
		for _, it := range items {
			if f := e.m.Edit(it.Name); f != nil {
				e.changeSignature(f, f.Result(), keepIf(f.Params(), func(p *ir.Value) bool { return p.ID() != it.A }))
			}
		}
	},
}

// results makes a function return nothing, where its result is or is not computed.
func results(computed bool) reduction {
	return perSymbol(func(s *State, symbol *ir.Symbol) []string {
		f := s.module().Func(symbol.Name())
		return ifSo(f != nil && f.Result() != ir.Void && !ir.IsIntrinsic(f.Name()) && (!f.IsDecl() || !s.executed) &&
			anyInstr(f, func(v *ir.Value) bool { return v.Op() == ir.OpRet && v.Arg(0).Block() != nil && !s.executed }) == computed)
	}, func(e *edit, name, _ string) {
		if f := e.m.Edit(name); f.IsDecl() {
			e.changeSignature(f, ir.Void, f.Params())
			return
		}
		b := e.body(name)
		b.returnOnly(nil)
		if !e.from.executed {
			b.wasUsed = nil // so that the value is left unused, not stored
		}
		b.finish()
	}).named("return-values", "arguments-to-return")
}

// returnOnly makes every ret return a value, or nothing.
func (b *body) returnOnly(value *ir.Value) {
	args := []*ir.Value{value}
	if b.result = ir.Void; value != nil {
		b.result = value.Type()
	} else {
		args = nil
	}
	for v := range b.f.Instrs() {
		if v.Op() == ir.OpRet {
			v.SetArgs(slices.Clone(args)...)
		}
	}
	b.reshaped = true
}

// storesToReturns returns a value in place of storing it.
var storesToReturns = perInstr(func(v *ir.Value) bool {
	return v.Op() == ir.OpStore && v.Arg(0).Block() != nil && anyInstr(v.Block().Func(), func(v *ir.Value) bool { return v.Op() == ir.OpRet })
}, func(b *body, v *ir.Value) {
	b.prunes = true
	b.remove(v)
	b.returnOnly(v.Arg(0))
}).named("instructions-to-return")

// earlyReturns returns a value as soon as it is computed. In an executed case,
// its function becomes the entry, called as it last was.
var earlyReturns = perInstr(func(v *ir.Value) bool { return isOrdinary(v) && v.Type().IsSized() }, func(b *body, v *ir.Value) {
	block := v.Block()
	end := max(slices.Index(block.Instrs(), v)+1, len(block.Phis()))
	for _, later := range block.Instrs()[end : len(block.Instrs())-1] {
		b.remove(later)
	}
	b.setTerminator(block, ir.NewValue(ir.OpRet, ir.Void))
	b.returnOnly(v)
	b.prunes = true
	if b.from.executed && b.c.Entry != "" && b.f.Name() != b.c.Entry {
		b.becomeEntry()
	}
}).named("instructions-to-return")

func (b *body) becomeEntry() {
	b.m.SetFuncs(keepIf(b.m.Funcs(), func(f *ir.Func) bool { return f.Name() != b.c.Entry }))
	b.c = b.c.With(b.m)
	b.c.Entry = b.f.Name()
	b.f.SetLinkage("")
	for _, param := range b.f.Params() {
		if b.remove(param); isNumbers(param.Type()) && b.observed(param) != nil {
			b.replace(param, b.newParam(inputPrefix, param.Type()))
			b.c = b.c.WithArg(b.gone[param].Name(), b.observed(param))
		}
	}
}

// isolated leaves one instruction of an executed case, with parameters for its
// operands. It serves when inputs are chosen for each candidate.
var isolated = perChoice(func(s *State, v *ir.Value) []int {
	if s.executed && !s.Case.HasInputs() && s.Case.Entry != "" && isOrdinary(v) && v.Op() != ir.OpPhi && v.Type().IsSized() {
		return oneWay
	}
	return nil
}, func(b *body, v *ir.Value, _ int) {
	alone, block := v.Copy(), b.f.NewBlock("")
	alone.SetAttachments(nil)
	params := map[*ir.Value]*ir.Value{}
	alone.MapOperands(func(arg *ir.Value) *ir.Value {
		if arg.IsLocal() && params[arg] == nil {
			params[arg] = b.newParam(inputPrefix, arg.Type())
		}
		return cmp.Or(params[arg], arg)
	})
	block.SetInstrs([]*ir.Value{alone, ir.NewValue(ir.OpRet, ir.Void, alone)})
	b.f.SetBlocks([]*ir.Block{block})
	b.f.SetCallAttrs(ir.CallAttrs{})
	b.result, b.c.Entry = v.Type(), b.f.Name()
	b.m.SetFuncs(keepIf(b.m.Funcs(), func(f *ir.Func) bool { return f == b.f || f.IsDecl() }))
}).named("instructions-to-return")

// inlines copies a function of one block into its caller.
var inlines = perChoice(func(s *State, v *ir.Value) []int {
	callee := s.module().Func(v.Callee())
	if v.Op() != ir.OpCall || callee == nil || len(callee.Blocks()) != 1 || callee == v.Block().Func() || callee.ValueType() != v.ElemType() {
		return nil
	}
	return oneWay
}, func(b *body, call *ir.Value, _ int) {
	callee := b.m.Func(call.Callee())
	if callee == nil {
		return
	}
	copies := map[*ir.Value]*ir.Value{}
	for i, param := range callee.Params() {
		copies[param] = call.Arg(1 + i)
	}
	var instrs []*ir.Value
	b.remove(call)
	for v := range callee.Instrs() {
		copies[v] = v.Copy()
		copies[v].SetAttachments(location(call))
		copies[v].MapOperands(func(arg *ir.Value) *ir.Value {
			if arg.IsLocal() {
				return copies[arg]
			}
			return arg
		})
		if v.Op() == ir.OpRet && len(v.Args()) > 0 {
			b.replace(call, copies[v].Arg(0))
		} else if isOrdinary(v) && v.Op() != ir.OpDebug || isSink(v) {
			instrs = append(instrs, copies[v])
		}
	}
	call.Block().Insert(slices.Index(call.Block().Instrs(), call), instrs...)
	b.m.SetFuncs(keepIf(b.m.Funcs(), func(f *ir.Func) bool { return f != callee }))
}).named("inline-call-sites")
