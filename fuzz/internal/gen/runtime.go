package gen

import "github.com/irsift/irsift/compiler/ir"

// This file has what needs a runtime that the interpreter lacks, so it is only compiled, and only to IR.
// Each is a function of its own, since it takes over the function's personality or collector.

// standAlone writes a function of one number, with nothing but arithmetic on its menu, and calls it.
func (b *builder) standAlone(params []*ir.Type, fill func(own *builder)) {
	if !b.givesIR() || b.config.Dialect.TypedPointers() || !b.uses("call") {
		return
	}
	menu := b.menu
	b.menu = []*feature{&arithmetic}
	t := b.scalarInt()
	own := b.newBuilder(b.newName("h"), t, append([]*ir.Type{t}, params...), 0)
	own.returnValue(t)
	fill(own)
	own.leave(0)
	own.define()
	b.budget += own.budget
	if b.menu = menu; params == nil {
		b.offer(b.emit(ir.Call(own.fn, b.operand(t))))
	}
}

// collected keeps references to a moving collector's objects alive across calls.
func (b *builder) collected() {
	reference := ir.PointerType(nil, 1)
	b.standAlone([]*ir.Type{reference, reference}, func(own *builder) {
		own.fn.SetOptions(ir.Attrs{{Name: "gc", Form: ir.AttrText, Value: "statepoint-example"}})
		live := own.params[1:]
		for range own.between(2, 6) {
			x, y := pick(own.Choices, live), pick(own.Choices, live)
			switch own.below(5) {
			case 0:
				x = own.choice(own.condition(ir.I1), x, y)
			case 1:
				x = own.gep(ir.I8, x, own.operand(ir.I64))
			case 2:
				x = own.emit(ir.Load(reference, x, 8))
			case 3:
				lanes := own.vectorOf(ir.VectorType(2, reference), []*ir.Value{x, y})
				x = own.emit(ir.NewValue(ir.OpExtractElement, reference, lanes, own.bounded(ir.I32, 2)))
			}
			live = append(live[:len(live):len(live)], x)
			own.perhaps(func() { own.emit(own.callOfUnknown(unknownNamed("use"))) })
		}
		for _, x := range live[own.below(len(live)):] {
			own.offer(own.emit(ir.Load(ir.I32, x, 4)))
		}
	})
}

// funclets cleans up and catches as on Windows.
func (b *builder) funclets() {
	b.standAlone(nil, func(own *builder) {
		own.setPersonality("__CxxFrameHandler3")
		none, after, pad := ir.Zero(ir.Token), own.newJoin(nil), own.newJoin(own.valueTypes(own.below(2)))
		own.scope(func(int) {
			for range own.between(1, 2) {
				own.invokeOf(own.callOfUnknown(unknownNamed("use")), pad)
			}
			own.jump(after)
		})
		own.scope(func(int) {
			own.enter(pad)
			work := func(funclet *ir.Value) {
				if !own.oneIn(3) {
					call := own.callOfUnknown(unknownNamed("use"))
					call.SetArgs(append(call.Args(), funclet)...)
					call.SetBundles([]ir.Bundle{{Tag: "funclet", Len: 1}})
					own.emit(call)
				}
			}
			goTo := func(op ir.Op, t *ir.Type, funclet *ir.Value, to *ir.Block) *ir.Value {
				v := ir.NewValue(op, t, funclet)
				v.SetBlocks(to)
				return own.emit(v)
			}
			for range own.below(3) {
				cleanup, next := own.emit(ir.NewValue(ir.OpCleanupPad, ir.Token, none)), own.fn.NewBlock("")
				work(cleanup)
				goTo(ir.OpCleanupRet, ir.Void, cleanup, next)
				own.startBlock(next)
			}
			handler := own.fn.NewBlock("")
			dispatch := goTo(ir.OpCatchSwitch, ir.Token, none, handler)
			dispatch.SetFlags(ir.UnwindsToCaller)
			own.startBlock(handler)
			const anyType = 64
			caught := own.emit(ir.NewValue(ir.OpCatchPad, ir.Token, dispatch, ir.Zero(ir.Ptr), ir.ConstInt(ir.I32, anyType), ir.Zero(ir.Ptr)))
			work(caught)
			goTo(ir.OpCatchRet, ir.Void, caught, after.block)
		})
		own.enter(after)
	})
}

var instrumentations = []ir.Attr{
	{Name: "sanitize_address"}, {Name: "sanitize_memory"}, {Name: "sanitize_thread"}, {Name: "sanitize_hwaddress"}, {Name: "sspstrong"}, {Name: "safestack"},
	{Name: "instrument-function-entry", Form: ir.AttrPair, Value: "__cyg_profile_func_enter"},
	{Name: "instrument-function-exit", Form: ir.AttrPair, Value: "__cyg_profile_func_exit"},
}

// askForInstrumentation marks a function for a sanitizer or a profiler, which also holds other passes back.
func (g *generator) askForInstrumentation(f *ir.Func) {
	if attrs := f.CallAttrs(); g.config.CrashOnly && g.givesIR() {
		attrs.Func = append(attrs.Func[:len(attrs.Func):len(attrs.Func)], pick(g.Choices, instrumentations))
		f.SetCallAttrs(attrs)
	}
}
