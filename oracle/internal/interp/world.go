package interp

import (
	"hash/fnv"
	"math"
	"math/rand/v2"

	"github.com/irsift/irsift/compiler/ir"
)

// answer is what an unknown function does in one call. It speaks of the call's
// regions and not of objects, so that it can be applied to an output's memory too.
type answer struct {
	results []resultCell
	writes  []regionWrite
	keeps   []int // the arguments that the callee holds on to
	thrown  *exception
	free    bool // the results are free choices
}

type resultCell struct {
	value    cell
	argument int         // one more than the argument that is returned instead, if any is
	fresh    *allocation // that is returned instead
}

type allocation struct{ size, align, seed uint64 }

type regionWrite struct {
	region int
	offset uint64 // from the region's pointer
	data   []byte
}

// inventor makes up one answer.
type inventor struct {
	*machine
	dice *rand.Rand
	call *unknownCall
	// calm says that the callee fills in what is undefined and changes nothing else, never
	// throws, and gives small numbers and no null. That takes a run deep into ordinary code.
	calm bool
}

func (w *inventor) oneIn(n int) bool { return w.dice.IntN(n) == 0 }

// newInventor seeds by the callee and its own count, so that to remove one call changes no other's answer.
func (m *machine) newInventor(c *unknownCall, callee string) *inventor {
	if m.counts == nil {
		m.counts = map[string]uint64{}
	}
	m.counts[callee]++
	name := fnv.New64a()
	name.Write([]byte(callee))
	seed := mix(name.Sum64() + m.counts[callee])
	if m.source != nil {
		seed = ^seed // the source made no such call
	}
	return &inventor{m, rand.New(rand.NewPCG(mix(m.worldSeed), seed)), c, m.worldSeed%4 == 0 || m.starting}
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// invent answers the innermost call.
func (m *machine) invent(c *unknownCall, e *event) *answer {
	w, a, ordered := m.newInventor(c, e.callee), new(answer), !m.isQuery(c)
	for i := range e.regions {
		r, isArgument := &e.regions[i], i < len(e.args)
		if r.writable && (isArgument || ordered) {
			a.writes = w.scribble(a.writes, i, r, isArgument)
		}
		if isArgument && ordered && c.library == nil && m.mayKeep(r) {
			a.keeps = append(a.keeps, i)
		}
	}
	if ordered && c.library == nil && !c.isAsm && !m.starting && !m.liberties.DropsHandlers {
		a.thrown = w.exception()
	}
	a.results = w.results(e)
	return a
}

// scribble appends the callee's writes to a region. It gives undefined bytes a value, as for an
// out parameter. Now and then it changes numbers a little, but no pointer, so that the run can go on.
func (w *inventor) scribble(list []regionWrite, index int, r *region, isArgument bool) []regionWrite {
	const window = 512 // bytes from the pointer
	fills, changes := isArgument && (w.calm || !w.oneIn(8)), !w.calm && (w.oneIn(4) || isArgument && w.oneIn(3))
	if !fills && !changes {
		return list
	}
	o, step, filler := r.object, w.layout.StoreSize(ir.Ptr), byte(w.dice.IntN(2))
	end := min(o.size, r.start()+window)
	w.spend((end - r.start()) / 16)
	for at := r.start(); at < end; at++ {
		value := o.data[at]
		isLowest := (at-r.start())%4 == w.order(0, 4) || at == r.start() && end-at < 4
		switch mark := o.marks[at]; {
		case mark&markAddress != 0 || mark == 0 && (!changes || w.looksLikeAddress(o, at-at%step)):
			continue
		case mark == 0 && isLowest:
			value ^= 1
		case mark == 0:
		case (at-r.start())%8 == 0 && end-r.start() < 8: // a wider one may be a pointer, which had better be null
			value = filler
		default:
			value = 0
		}
		last := len(list) - 1
		if last < 0 || list[last].region != index || list[last].offset+uint64(len(list[last].data)) != at-r.start() {
			list, last = append(list, regionWrite{region: index, offset: at - r.start()}), last+1
		}
		list[last].data = append(list[last].data, value)
	}
	return list
}

// looksLikeAddress spots the pointers of the input and of foreign memory, which have no marks.
func (m *machine) looksLikeAddress(o *object, at uint64) bool {
	size := m.layout.StoreSize(ir.Ptr)
	if at+size > o.size || size > 8 {
		return false
	}
	n := m.ordered(loadBytes(o.data[at:at+size]), size)
	return n >= BufferAddress(0) && n < BufferAddress(len(m.buffers)) || m.isHandedOut(n)
}

// exception returns nil if the callee does not throw.
func (w *inventor) exception() *exception {
	pad, allowed := w.nearestPad()
	odds := 32 // most calls of a run must return, or it would never get far
	switch {
	case w.innermost().own&noReturn != 0:
		odds = 1
	case !allowed || w.calm:
		return nil
	case pad != nil:
		odds = 4
	}
	if !allowed || !w.oneIn(odds) {
		return nil
	}
	types := []string{""}
	for _, call := range w.calls {
		types = append(types, caughtTypes(padOf(call.site))...)
	}
	if pad != nil && !pad.Flags().Has(ir.Cleanup) && caughtTypes(pad) != nil {
		types = caughtTypes(pad)
	}
	return &exception{w.foreignPointer(w.dice.Uint64(), 16).bits, types[w.dice.IntN(len(types))]}
}

func (w *inventor) results(e *event) []resultCell {
	results, terms := make([]resultCell, len(w.call.results)), w.call.terms
	if terms != nil {
		for _, param := range terms.params {
			if param.returned && param.index < len(w.call.args) && int(w.call.args[param.index].n) == len(results) {
				for i := range results {
					results[i].argument = int(w.call.args[param.index].first) + i + 1
				}
				return results
			}
		}
	}
	for i, t := range w.call.results {
		switch {
		case t.IsPointer():
			results[i] = w.pointer(e, t)
		case t.IsFloat():
			results[i].value = w.float(t)
		default:
			results[i].value = w.integer(t.Bits())
		}
	}
	return results
}

func (w *inventor) integer(width int) cell {
	var n uint64
	constants := w.callerConstants()
	switch choice := w.dice.IntN(16); {
	case choice < 5:
	case choice < 8:
		n = 1
	case choice < 10 || w.calm:
		n = w.dice.Uint64N(8)
	case choice < 11:
		n = math.MaxUint64
	case choice < 13 && len(constants) > 0:
		n = constants[w.dice.IntN(len(constants))] + w.dice.Uint64N(3) - 1
	case choice < 14:
		n = 1<<min(width-1, 63) - w.dice.Uint64N(2)
	default:
		n = w.dice.Uint64()
	}
	value := small(n).and(ones(width))
	if p := w.call.promised; p != nil && len(p.ranges) > 0 && len(p.ranges[0]) >= 2 {
		least, limit := wrap(p.ranges[0][0], width), wrap(p.ranges[0][1], width)
		if size, _ := arith(ir.OpSub, width, limit, least); size.isSmall() && size.low != 0 {
			value = small(value.low % size.low)
		}
		value, _ = arith(ir.OpAdd, width, least, value)
	}
	return known(value)
}

// callerConstants returns what the calling function compares numbers with.
func (m *machine) callerConstants() []uint64 {
	fn := m.innermost().site.fn
	if fn.compared != nil {
		return fn.compared
	}
	fn.compared = []uint64{}
	for v := range fn.source.Instrs() {
		for _, arg := range v.Args() {
			if arg.Op() == ir.OpInt && (v.Op() == ir.OpICmp || v.Op() == ir.OpSwitch) {
				fn.compared = append(fn.compared, uint64(arg.Int()))
			}
		}
	}
	return fn.compared
}

// calmFloats counts the ordinary numbers that worldFloats starts with.
const calmFloats = 6

var worldFloats = []float64{0, 1, 2, 0.5, -1, 3.25, math.Copysign(0, -1), -7.125, 1e4, math.Inf(1), math.Inf(-1), math.NaN()}

func (w *inventor) float(t *ir.Type) cell {
	if t.Bits() > 64 {
		return cell{}
	}
	f, choices := formatOf(t), worldFloats
	if w.calm {
		choices = choices[:calmFloats]
	}
	start := w.dice.IntN(len(choices))
	for i := range worldFloats {
		c := cell{bits: f.encode(worldFloats[(start+i)%len(worldFloats)])}
		if w.call.promised == nil || f.classes(c)&w.call.promised.excluded == 0 {
			return c
		}
	}
	return poisonCell
}

// freshSize is that of the object behind a noalias result, where nothing says.
const freshSize = 256

func (w *inventor) pointer(e *event, t *ir.Type) resultCell {
	var promised promise
	if w.call.promised != nil {
		promised = *w.call.promised
	}
	if !w.calm && !promised.nonNull && promised.bytes == 0 && w.oneIn(6) {
		return resultCell{}
	}
	call, size, align := w.innermost(), max(promised.bytes, promised.bytesOrNull), max(promised.align, 16)
	sized := w.call.terms != nil && w.call.terms.allocSize != nil
	if call.own&freshResult != 0 || sized || w.call.library != nil && !w.call.library.isQuery {
		if w.isQuery(w.call) || len(w.call.results) > 1 {
			unsupported("new memory from " + e.callee + ", which promises to have no effect")
		}
		size = max(size, freshSize)
		if sized {
			size = w.allocatedSize(w.call.terms.allocSize, w.call.args, e.args)
		}
		return resultCell{fresh: &allocation{size, max(align, w.requestedAlign(e)), w.dice.Uint64()}}
	}
	if len(e.args) > 0 && w.call.library == nil && size == 0 && !promised.nonNull && promised.align <= 1 && w.oneIn(4) {
		i := w.dice.IntN(len(e.args))
		if e.types[i] == t && w.mayReturn(&e.regions[i]) {
			return resultCell{argument: i + 1}
		}
	}
	if w.layout.Bits(t) != w.layout.Bits(ir.Ptr) {
		unsupported("a pointer of this width from " + e.callee)
	}
	return resultCell{value: w.foreignPointer(w.dice.Uint64(), max(align, w.requestedAlign(e)))}
}

// requestedAlign returns the argument marked allocalign, or one.
func (w *inventor) requestedAlign(e *event) uint64 {
	if w.call.alignArg < 0 {
		return 1
	}
	return checkedAlign(w.certain(&e.args[w.call.args[w.call.alignArg].first], 64, "the alignment to allocate").low)
}

func (m *machine) mayReturn(r *region) bool {
	if r.object == nil {
		return false
	}
	for v := m.table[r.pointer.origin].view; v != nil; v = m.table[v.parent].view {
		if v.handedBack != (captureLimit{}) || v.byValue {
			return false
		}
	}
	return true
}

// apply carries out an answer for the innermost call, whose regions start at roots, and returns its result.
func (m *machine) apply(in *instr, c *unknownCall, e *event, roots []cell) []cell {
	for _, w := range e.writes {
		p, size := roots[w.region], uint64(len(w.data))
		if p == (cell{}) {
			unsupported("the output has no variable that " + e.callee + " could write")
		}
		p.bits += w.offset
		o, at := m.touch(in, &p, size, 1, writes)
		o.set(at, size, cell{})
		copy(o.data[at:], w.data)
	}
	for _, i := range e.keeps {
		k := keptPointer{pointer: roots[i]}
		if k.pointer.origin != 0 {
			k.life = m.object(k.pointer.origin).life
		}
		m.kept = append(m.kept, k)
	}
	if e.thrown != nil {
		m.throw(*e.thrown)
	}
	results := make([]cell, len(e.results))
	for i, r := range e.results {
		width := m.layout.Bits(c.results[i])
		switch {
		case r.argument > 0:
			results[i] = roots[r.argument-1]
		case r.fresh != nil:
			results[i] = m.allocate(heapObject, r.fresh.size, r.fresh.align, width)
			m.fillForeign(m.object(results[i].origin), r.fresh.seed)
		default:
			results[i] = m.settle(r.value, width)
		}
	}
	return results
}
