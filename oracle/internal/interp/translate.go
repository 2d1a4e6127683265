package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// A function is translated once for each [Program], when it is first needed. Each value gets a fixed
// run of cells in a frame, each instruction becomes closures over those places, and phis become moves
// on the edges. So types, layout and attributes are read here, and not each time an instruction runs.

// function is a translated function. Its values and constants have fixed places
// in a frame of cells.
type function struct {
	source   *ir.Func
	entry    *block
	slots    []slot // by ID
	template []cell // the first frame, from which others get the constants
	spare    [][]cell
	params   []slot
	contract *contract

	variables []uint32 // see variablesOf; nil until it is needed
	compared  []uint64 // see callerConstants; nil until it is needed

	nullIsValid bool
	fastMath    ir.Flags // that the function's attributes give all its operations
	flushes     bool     // denormals may be taken for zero
}

type slot struct{ first, n int32 }

type block struct {
	source  *ir.Block
	params  []*ir.Value // of the function, in its entry block
	cost    uint64
	lastRun int // the last watched one that entered it
	code    []instr
	call    []instr // of an invoke
	exit    instr
	edges   []edge
	cases   []word // of the edges after the first
}

type edge struct {
	to      *block
	moves   []move
	tangled bool // a phi takes another of its block, so all must be read first
}

type move struct{ to, from, n int32 }

type (
	runFunc  func(m *machine, in *instr, regs []cell)
	laneFunc func(m *machine, in *instr, x, y, z *cell) cell
)

type instr struct {
	run     runFunc
	lane    laneFunc
	v       *ir.Value
	fn      *function
	op      ir.Op
	pred    ir.Pred
	flags   ir.Flags
	dst, n  int32 // the result's place and size
	a, b, c int32 // the places of the first operands
	width   int   // of the first operand's lanes
	toWidth int   // of the result's lanes
}

func (fn *function) frame() []cell {
	if n := len(fn.spare); n > 0 {
		regs := fn.spare[n-1]
		fn.spare = fn.spare[:n-1]
		return regs
	}
	return slices.Clone(fn.template)
}

func (fn *function) release(regs []cell) { fn.spare = append(fn.spare, regs) }

type translator struct {
	*Program
	fn           *function
	constants    map[*ir.Value]slot // but for scalar numbers, which are quicker made than found
	code         []instr            // of the whole function
	cost         uint64
	dormant      map[*ir.Value]bool // allocas that lifetime.start brings to life
	hasStack     bool               // the function has allocas, or arguments in memory
	parallel     *parallelLoops     // nil if there is none
	reordersSums bool               // a loop asks to be vectorised
	extracted    []uint8            // by ID, a bit for each member of a struct that is used
}

func (p *Program) newTranslator(f *ir.Func) *translator {
	return &translator{Program: p, fn: &function{source: f}, constants: map[*ir.Value]slot{}}
}

func (p *Program) function(f *ir.Func) *function {
	if fn := p.funcs[f]; fn != nil {
		return fn
	}
	t := p.newTranslator(f)
	fn, attrs := t.fn, f.CallAttrs()
	fn.slots = make([]slot, f.NumValues())
	cells, instrs := estimate(f)
	fn.template, t.code = make([]cell, 0, cells), make([]instr, 0, instrs)
	p.screenDefinition(f)
	fn.contract = p.contractOf(attrs, f.Params(), false)
	fn.nullIsValid, fn.flushes = attrs.Func.Has("null_pointer_is_valid"), flushesDenormals(attrs.Func)
	if p.mode == Every {
		fn.fastMath = fastMathOf(attrs.Func)
	}
	fn.params = make([]slot, len(f.Params()))
	for i, param := range f.Params() {
		fn.params[i] = t.operand(param)
	}
	t.studyStack(f)
	blocks := make([]block, f.NumBlocks())
	order := f.ReversePostorder()
	if p.mode == Every {
		t.studyLoops(order)
	}
	for _, b := range order {
		t.block(b, blocks)
	}
	t.phis(order, blocks)
	fn.entry = &blocks[f.Entry().ID()]
	fn.entry.params = f.Params()
	fn.release(fn.template)
	p.funcs[f] = fn
	return fn
}

// estimate returns about how many cells and instructions a translation takes.
func estimate(f *ir.Func) (cells, instrs int) {
	lanes := func(v *ir.Value) int { return min(max(v.Type().Len(), 1), 16) }
	for _, param := range f.Params() {
		cells, instrs = cells+lanes(param), instrs+1
	}
	for v := range f.Instrs() {
		if v.Op() == ir.OpDebug {
			continue
		}
		if cells += lanes(v); !v.Op().IsTerminator() {
			instrs++
		}
		for _, arg := range v.Args() {
			if !arg.IsLocal() {
				cells += lanes(arg)
			}
		}
	}
	return cells, instrs + instrs/8
}

func (t *translator) reserve(n int) slot {
	at := slot{int32(len(t.fn.template)), int32(n)}
	if len(t.fn.template)+n > maxFrame {
		unsupported("a function with too many values")
	}
	t.fn.template = append(t.fn.template, make([]cell, n)...)
	return at
}

func (t *translator) operand(v *ir.Value) slot {
	if v.IsLocal() {
		at := &t.fn.slots[v.ID()]
		if at.n == 0 {
			*at = t.reserve(t.count(v.Type()))
		}
		return *at
	}
	if op := v.Op(); (op == ir.OpInt || op == ir.OpFloat) && v.Type().Bits() <= 64 {
		at := t.reserve(1)
		t.fn.template[at.first].bits = v.Uint()
		return at
	}
	at, seen := t.constants[v]
	if !seen {
		at = t.reserve(t.count(v.Type()))
		t.constant(v, t.fn.template[at.first:at.first+at.n])
		t.constants[v] = at
	}
	return at
}

func (t *translator) laneWidth(typ *ir.Type) int {
	if typ = typ.Scalar(); typ.IsPointer() {
		return t.layout.Bits(typ)
	}
	if isHandle(typ) {
		return handleBits
	}
	return typ.Bits()
}

// start describes v, which reads args. Missing operands repeat the last.
func (t *translator) start(v *ir.Value, dst slot, args []*ir.Value, at []slot) instr {
	in := instr{v: v, fn: t.fn, op: v.Op(), pred: v.Pred(), flags: v.Flags(), dst: dst.first, n: dst.n}
	if in.toWidth = t.laneWidth(v.Type()); v.Type().Scalar().IsFloat() && v.Op() != ir.OpLoad || v.Op() == ir.OpFCmp {
		in.flags |= t.fn.fastMath
		if t.liberties.ReordersSums || t.reordersSums {
			in.flags |= t.reorderable(v)
		}
	}
	if last := len(at) - 1; last >= 0 {
		in.a, in.b, in.c = at[0].first, at[min(1, last)].first, at[min(2, last)].first
		in.width = t.laneWidth(args[0].Type())
		t.cost += uint64(max(dst.n, at[0].n)) * uint64(1+max(in.width, in.toWidth)/64) / 8
	}
	return in
}

func (t *translator) emit(in instr, run runFunc) {
	in.run = run
	t.code = append(t.code, in)
}

func (t *translator) emitLanes(in instr, lane laneFunc) {
	in.lane = lane
	t.emit(in, lanewise)
}

func lanewise(m *machine, in *instr, regs []cell) {
	for i := range in.n {
		regs[in.dst+i] = in.lane(m, in, &regs[in.a+i], &regs[in.b+i], &regs[in.c+i])
	}
}

// guarded translates v, or else emits its refusal: only what a run reaches may
// make it inconclusive.
func (t *translator) guarded(v *ir.Value, translate func()) {
	if stopped := attempt(translate); stopped != nil {
		t.emit(instr{v: v}, func(*machine, *instr, []cell) { panic(stopped) })
	}
}

func (t *translator) block(source *ir.Block, blocks []block) {
	b := &blocks[source.ID()]
	first := len(t.code)
	t.cost = 0
	if f := t.fn.source; source == f.Entry() {
		for i, param := range f.Params() {
			t.promise(param, t.operand(param), t.promiseOf(f.CallAttrs().Param(i), nil))
		}
	}
	t.countIteration(source)
	for _, v := range source.Instrs() {
		t.guarded(v, func() {
			t.screenMetadata(v.Attachments())
			t.refuseCapture(v)
			t.refuseUnscaled(v)
			if v.Op().IsTerminator() {
				t.enterLoops(source)
				t.terminator(v, b)
			} else {
				t.noted(v, (*translator).instruction)
			}
		})
	}
	b.edges = make([]edge, len(source.Succs()))
	for i, succ := range source.Succs() {
		b.edges[i].to = &blocks[succ.ID()]
	}
	b.source, b.code = source, slices.Clip(t.code[first:])
	b.cost = t.cost + uint64(len(b.code)+len(b.call)+1+len(b.cases)/8)
}

func (t *translator) terminator(v *ir.Value, b *block) {
	b.exit = instr{v: v, fn: t.fn, op: v.Op()}
	switch v.Op() {
	case ir.OpInvoke:
		first := len(t.code)
		t.noted(v, (*translator).call)
		b.call, t.code = slices.Clone(t.code[first:]), t.code[:first]
	case ir.OpRet, ir.OpResume, ir.OpIndirectBr, ir.OpBr, ir.OpSwitch, ir.OpUnreachable:
		if len(v.Args()) == 0 {
			return
		}
		at := t.operand(v.Arg(0))
		if v.Op() == ir.OpRet {
			at = t.promisedCopy(v, 0, v.Arg(0).Type(), at, t.promiseOf(t.fn.source.CallAttrs().Result, nil))
		}
		b.exit.a, b.exit.n, b.exit.width = at.first, at.n, v.Arg(0).Type().Bits()
		for _, value := range v.Args()[1:] {
			b.cases = append(b.cases, constantBits(value))
		}
	default:
		unsupported(v.Op().String())
	}
}

func (t *translator) phis(order []*ir.Block, blocks []block) {
	edges := map[[2]*ir.Block]edge{}
	for _, b := range order {
		for _, phi := range b.Phis() {
			t.code = nil
			t.guarded(phi, func() {
				to := t.operand(phi)
				for i, pred := range phi.Blocks() {
					e, from := edges[[2]*ir.Block{pred, b}], phi.Arg(i)
					e.moves = append(e.moves, move{to.first, t.operand(from).first, to.n})
					e.tangled = e.tangled || from.Op() == ir.OpPhi && from.Block() == b
					edges[[2]*ir.Block{pred, b}] = e
				}
			})
			blocks[b.ID()].code = slices.Insert(blocks[b.ID()].code, 0, t.code...)
			blocks[b.ID()].cost++
		}
	}
	for _, b := range order {
		for i := range blocks[b.ID()].edges {
			e, phis := &blocks[b.ID()].edges[i], edges[[2]*ir.Block{b, b.Succs()[i]}]
			e.moves, e.tangled = phis.moves, phis.tangled
		}
	}
}

func (t *translator) instruction(v *ir.Value) {
	switch v.Op() {
	case ir.OpDebug:
	case ir.OpFence:
		t.groupFence(instr{v: v, fn: t.fn, op: v.Op()})
		t.synchronise(instr{v: v})
	case ir.OpLandingPad:
		t.landingPad(t.start(v, t.operand(v), nil, nil))
	case ir.OpVAArg:
		t.vaArg(t.start(v, t.operand(v), v.Args(), []slot{t.operand(v.Arg(0))}))
	case ir.OpCall:
		t.call(v)
	case ir.OpPhi:
		t.fastMathResult(v)
	default:
		t.operation(v, t.operand(v))
	}
}

// operation translates an instruction or a constant expression.
func (t *translator) operation(v *ir.Value, dst slot) {
	at := make([]slot, len(v.Args()))
	for i, arg := range v.Args() {
		at[i] = t.operand(arg)
	}
	in := t.start(v, dst, v.Args(), at)
	switch op := v.Op(); {
	case op.Class() == ir.ClassIntBinary:
		t.emit(in, integerLanes)
	case op.Class() == ir.ClassFloatBinary || op == ir.OpFNeg:
		t.floatOperation(in, op.String(), v.Type())
	case op.Class() == ir.ClassCast:
		t.cast(in, at[0])
	case op == ir.OpICmp:
		t.emitLanes(in, compareLane)
	case op == ir.OpFCmp:
		t.emitLanes(in, formatOf(v.Arg(0).Type()).compareLane)
	case op == ir.OpGEP:
		t.gep(in, at)
	case op >= ir.OpSelect && op <= ir.OpInsertValue:
		t.movement(in, at)
	case op >= ir.OpAlloca && op <= ir.OpAtomicRMW:
		t.memoryAccess(in, at)
	default:
		unsupported(op.String())
	}
}
