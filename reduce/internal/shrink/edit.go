package shrink

import (
	"maps"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle"
)

// edit is a candidate being made from a state, which it leaves as it is.
type edit struct {
	from *State
	c    *oracle.Case
	m    *ir.Module
	kept map[string]bool
}

func newEdit(s *State) *edit {
	m := s.module().Fork()
	return &edit{from: s, c: s.Case.With(m), m: m, kept: maps.Clone(s.kept)}
}

// finish drops what the edit has left unused.
func (e *edit) finish() *State {
	e.collectGarbage()
	return &State{Case: e.c.With(e.m), settings: e.from.settings, kept: e.kept}
}

func (e *edit) header(change func(*ir.Header)) {
	h := e.m.Header()
	change(&h)
	e.m.SetHeader(h)
}

// symbol returns a global or function that may be changed, or nil.
func (e *edit) symbol(name string) *ir.Symbol {
	if f := e.m.Edit(name); f != nil {
		return &f.Symbol
	}
	g := e.m.Global(name)
	if g == nil {
		return nil
	}
	g = g.WithInit(g.Init())
	e.m.PutGlobal(g)
	return &g.Symbol
}

// mapConstants applies fn to every constant in the module, inner ones first.
func (e *edit) mapConstants(fn func(*ir.Value) *ir.Value) {
	deep := func(v *ir.Value) *ir.Value {
		if v.IsConst() {
			return ir.MapConst(v, fn)
		}
		return v
	}
	for _, g := range e.m.Globals() {
		if g.Init() != nil && deep(g.Init()) != g.Init() {
			e.m.PutGlobal(g.WithInit(deep(g.Init())))
		}
	}
	for _, f := range e.m.Funcs() {
		changes := false
		eachOperand(f, func(v *ir.Value) { changes = changes || deep(v) != v })
		if !changes {
			continue
		}
		f = e.m.Edit(f.Name())
		f.MapOperands(deep)
		data := slices.Clone(f.Data())
		for i := range data {
			data[i].Value = deep(data[i].Value)
		}
		f.SetData(data)
	}
	e.mapNodes(func(n *ir.Node) *ir.Node {
		return n.Map(func(m ir.Meta) ir.Meta {
			if c := m.Const(); c != nil && deep(c) != c {
				return ir.ConstMeta(deep(c))
			}
			return m
		})
	})
}

// eachOperand visits a function's operands, also those wrapped as metadata.
func eachOperand(f *ir.Func, visit func(*ir.Value)) {
	for _, data := range f.Data() {
		visit(data.Value)
	}
	for v := range f.Instrs() {
		for _, arg := range v.Args() {
			if arg.Op() != ir.OpMetaValue && arg.Op() != ir.OpArgList {
				visit(arg)
				continue
			}
			for _, wrapped := range arg.Args() {
				visit(wrapped)
			}
		}
	}
}

func (e *edit) mapNodes(fn func(*ir.Node) *ir.Node) {
	e.m.SetNodes(func(yield func(uint32, *ir.Node) bool) {
		for id, n := range e.m.Nodes() {
			if !yield(id, fn(n)) {
				return
			}
		}
	})
}

// replaceSymbols makes each use of the named globals a use of something else.
func (e *edit) replaceSymbols(with map[string]*ir.Value) {
	e.mapConstants(func(c *ir.Value) *ir.Value {
		now := with[c.Name()]
		switch {
		case c.Op() != ir.OpGlobal || now == nil || ir.Same(now, c):
			return c
		case now.Type() != c.Type():
			return ir.NewConst(ir.OpBitCast, c.Type(), now)
		}
		return now
	})
}

// changeSignature gives f another result and other parameters, and updates its calls.
func (e *edit) changeSignature(f *ir.Func, result *ir.Type, params []*ir.Value) {
	old, oldResult := f.Params(), f.Result()
	position := make(map[*ir.Value]int, len(old))
	for i, param := range old {
		position[param] = i
	}
	// remap gives the attributes for the new parameters, and for extra arguments.
	remap := func(attrs ir.CallAttrs) ir.CallAttrs {
		lists := make([]ir.Attrs, len(params))
		for i, param := range params {
			if at, ok := position[param]; ok {
				lists[i] = attrs.Param(at).Without("returned")
			}
		}
		if attrs.Params = append(lists, attrs.Params[min(len(old), len(attrs.Params)):]...); result != oldResult {
			attrs.Result = nil
		}
		return attrs
	}
	oldType := f.ValueType()
	f.SetSignature(result, params)
	f.SetCallAttrs(remap(f.CallAttrs()))
	for _, call := range e.callsOf(f.Name(), oldType) {
		args := []*ir.Value{f.Ref()}
		for _, param := range params {
			if at, ok := position[param]; ok {
				args = append(args, call.Arg(1+at))
			} else {
				args = append(args, ir.Zero(param.Type()))
			}
		}
		call.SetArgs(append(args, call.Args()[1+len(old):]...)...)
		call.SetElemType(f.ValueType())
		if call.SetCallAttrs(remap(call.CallAttrs())); result != oldResult {
			retype(call, result)
		}
	}
	if e.m.Header().TypedPointers {
		e.replaceSymbols(map[string]*ir.Value{f.Name(): f.Ref()})
	}
}

// retype changes a call's result, whose uses get zero.
func retype(call *ir.Value, t *ir.Type) {
	call.Block().Func().MapOperands(func(v *ir.Value) *ir.Value {
		if v == call {
			return ir.Zero(v.Type())
		}
		return v
	})
	call.SetType(t)
	call.SetName("")
	call.SetFlags(call.Flags() &^ ir.Fast)
	call.SetAttachments(call.Attachments().Without("range", "fpmath"))
}

// callsOf returns the direct calls of a function, ready to be changed.
func (e *edit) callsOf(name string, t *ir.Type) (calls []*ir.Value) {
	isCall := func(v *ir.Value) bool { return v.Callee() == name && v.ElemType() == t }
	for _, f := range e.m.Funcs() {
		if !anyInstr(f, isCall) {
			continue
		}
		for v := range e.m.Edit(f.Name()).Instrs() {
			if isCall(v) {
				calls = append(calls, v)
			}
		}
	}
	return calls
}

func anyInstr(f *ir.Func, holds func(*ir.Value) bool) bool {
	for v := range f.Instrs() {
		if holds(v) {
			return true
		}
	}
	return false
}
