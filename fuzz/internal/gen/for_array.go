package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has the arrays that the loops of for.go go through. An index is a sum of counters times
// strides, and an array is made long enough for the most rounds of each level, and slack more.
// So no access needs a check of its bounds.

// array is raw memory that a loop goes through.
type array struct {
	region
	elem     *ir.Type
	strides  []int     // in elements, for each level
	scale    *ir.Value // a stride of 1 or 2 that is known only at run time, or nil
	reversed bool
	written  bool
	walker   *carried  // a pointer to this round's element, or nil
	last     *ir.Value // what the walker ends as
}

// slack is how many elements an access may lie beyond its round's own.
const slack = 4

// someArray is often one that another part has.
func (l *forLoop) someArray(t *ir.Type) *array {
	if i := slices.IndexFunc(l.arrays, func(a *array) bool { return a.elem == t }); i >= 0 && l.oneIn(3) {
		return l.arrays[i]
	}
	return l.newArray(t, oneOf(l.Choices, 1, 1, 1, 1, 1, 1, 2, 3))
}

func (l *forLoop) newArray(t *ir.Type, stride int) *array {
	a := &array{elem: t, strides: make([]int, len(l.levels))}
	order := l.order(len(l.levels))
	for _, k := range slices.Backward(order) {
		if len(order) == 1 || !l.oneIn(6) { // a nest's array may do without a counter
			a.strides[k], stride = stride, stride*l.levels[k].most
		}
	}
	lv := l.levels[0]
	switch way := l.below(12); {
	case len(order) > 1:
	case l.walks && way < 9:
		a.walker = l.carry(nil)
	case way == 10:
		a.reversed = true
	case way == 11:
		a.scale, stride = l.within(l.t, 1, 2), 2*stride
	}
	a.region = l.newRegion(ir.ArrayType(uint64(stride+slack), t), true)
	if a.walker != nil {
		a.walker.now, a.walker.private = a.pointer, true
		if lv.first.IsZero() && lv.step == 1 && l.oneIn(2) {
			count := l.stepped(ir.OpMul, l.resize(lv.end, ir.I64, ir.OpZExt), ir.ConstInt(ir.I64, int64(a.strides[0])))
			a.last, l.until = l.stride(t, a.pointer, count), a
		}
	}
	l.arrays = append(l.arrays, a)
	return a
}

// stride moves a pointer within its array.
func (b *builder) stride(t *ir.Type, pointer *ir.Value, indices ...*ir.Value) *ir.Value {
	if b.oneIn(12) {
		return b.gep(t, pointer, indices...)
	}
	return b.erased(b.emit(ir.GEP(t, ir.InBounds, b.typed(pointer, t), indices...)))
}

// item returns the element of this round, or one up to slack after it.
func (l *forLoop) item(a *array, offset int) region {
	r := region{typ: a.elem, align: l.layout.Align(a.elem), raw: true}
	if a.walker != nil {
		if r.pointer = a.walker.now; offset != 0 {
			r.pointer = l.stride(a.elem, r.pointer, ir.ConstInt(ir.I64, int64(offset)))
		}
		return r
	}
	t, extend := l.t, oneOf(l.Choices, ir.OpSExt, ir.OpZExt)
	if t.Bits() < 32 || l.oneIn(2) {
		t = ir.I64
	}
	var index *ir.Value
	add := func(v *ir.Value) {
		if index != nil {
			v = l.stepped(ir.OpAdd, index, v)
		}
		index = v
	}
	r.pointer = a.pointer
	byRows := l.oneIn(2)
	for k, lv := range l.levels {
		switch i := lv.counter; {
		case a.strides[k] == 0:
		case a.strides[k] > 1 && len(l.levels) > 1 && byRows:
			r.pointer = l.stride(ir.ArrayType(uint64(a.strides[k]), a.elem), r.pointer, l.resize(i, ir.I64, extend))
		default:
			add(l.scaled(a, k, l.resize(i, t, extend)))
		}
	}
	if offset != 0 || index == nil {
		add(ir.ConstInt(t, int64(offset)))
	}
	r.pointer = l.stride(a.elem, r.pointer, l.resize(index, ir.I64, extend))
	return r
}

func (l *forLoop) scaled(a *array, level int, i *ir.Value) *ir.Value {
	t := i.Type()
	if a.reversed {
		i = l.stepped(ir.OpSub, ir.ConstInt(t, int64(l.levels[level].most-1)), i)
	}
	if a.scale != nil {
		i = l.stepped(ir.OpMul, i, l.resize(a.scale, t, ir.OpZExt))
	}
	if a.strides[level] > 1 {
		i = l.stepped(ir.OpMul, i, ir.ConstInt(t, int64(a.strides[level])))
	}
	return i
}

func (l *forLoop) read(a *array, offset int) *ir.Value {
	if a.walker == nil && l.oneIn(5) {
		a = l.viewOf(a)
	}
	return l.loadElement(l.item(a, offset))
}

// viewOf goes through an array's memory in another order: slower, backwards, transposed or standing still.
// Where it crosses the first, a dependence has no constant distance.
func (l *forLoop) viewOf(a *array) *array {
	view := &array{region: a.region, elem: a.elem, strides: make([]int, len(l.levels)), reversed: l.oneIn(3)}
	room := a.typ.Len() - slack - 1
	for _, k := range l.order(len(l.levels)) {
		steps := l.levels[k].most - 1
		view.strides[k] = min(oneOf(l.Choices, 0, 1, 1, 2, 3, pick(l.Choices, a.strides)), room/steps)
		room -= steps * view.strides[k]
	}
	return view
}

func (b *builder) loadElement(r region) *ir.Value {
	v := b.emit(ir.Load(r.typ, b.typed(r.pointer, r.typ), r.align))
	b.exact[v] = true
	return v
}

func (b *builder) storeElement(r region, v *ir.Value) {
	b.emit(ir.Store(b.definite(v), b.typed(r.pointer, r.typ), r.align))
}

func (l *forLoop) write(a *array, offset int, v *ir.Value) {
	a.written = true
	l.storeElement(l.item(a, offset), l.as(v, a.elem))
}
