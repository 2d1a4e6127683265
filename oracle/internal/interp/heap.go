package interp

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Allocation is interpreted and is no event, since LLVM removes, merges and replaces
// allocations. It never fails: that is one thing that an allocator may do.

// mallocAlign is that of max_align_t on the common targets.
const mallocAlign = 16

func (c libCall) malloc(size, align uint64) cell {
	if c.mode == Every {
		c.hasEffect()
	}
	return c.allocate(heapObject, size, align, c.in.toWidth)
}

func checkedAlign(align uint64) uint64 {
	if bits.OnesCount64(align) != 1 || align > 1<<16 {
		unsupported("an allocation with this alignment")
	}
	return max(align, mallocAlign)
}

func (c libCall) calloc() cell {
	over, size := bits.Mul64(c.int(0), c.int(1))
	if over != 0 { // it gives null, unless the compiler deletes it
		unsupported("more memory than the limit")
	}
	p := c.malloc(size, mallocAlign)
	c.object(p.origin).set(0, size, cell{})
	return p
}

func (c libCall) alignedAlloc() cell {
	align := checkedAlign(c.int(0))
	if c.int(1)%c.int(0) != 0 {
		unsupported("an allocation with this alignment")
	}
	return c.malloc(c.int(1), align)
}

func (c libCall) realloc(from cell, size, align uint64) cell {
	p := c.malloc(size, align)
	c.move(from, p)
	return p
}

// move copies a block into a new one, and frees it.
func (c libCall) move(from, to cell) {
	if from == (cell{}) {
		return
	}
	old, at := c.bounds(c.in, &from, 0)
	if o := c.object(to.origin); old.kind == heapObject || old.kind == bufferObject {
		o.copyFrom(0, &old.contents, at, min(old.size-at, o.size))
	}
	c.free(from)
}

// free takes any pointer into the input or foreign memory for the start of a block that ends with it.
func (c libCall) free(p cell) cell {
	if p == (cell{}) {
		return cell{}
	}
	o, at := c.bounds(c.in, &p, 0)
	switch {
	case o.kind == bufferObject && (!c.events || o.readOnly):
		unsupported("freeing memory that came as an input")
	case o.kind == bufferObject:
		o.freed = true
	case o.kind != heapObject || at != 0:
		undefined("the pointer to free did not come from malloc")
	default:
		c.release(o)
	}
	c.checkFree(&p, o)
	o.contents = contents{}
	c.changes++
	return cell{}
}

func (c libCall) checkFree(p *cell, o *object) {
	start := c.frameStart
	for i := len(c.calls) - 1; i >= 0 && c.conduct&noFree != 0; i-- {
		if c.calls[i].own&noFree != 0 && o.serial <= start {
			breaks("a nofree function frees memory that is older than its call", "nofree")
		}
		start = c.calls[i].start
	}
	for v := c.liveView(p.origin); v != nil; v = c.liveView(v.parent) {
		if v.noFree {
			breaks("a nofree argument is freed", "nofree")
		}
	}
	if c.mode == Every {
		c.hasEffect()
		c.checkGuards(c.in, p, o, 0, o.size, writes)
		if c.uncaptured(p.origin)&writes != 0 {
			breaks("the pointer was kept by a call that promised not to capture it", captureKeywords)
		}
	}
}

func (c libCall) duplicate(text []byte) cell {
	p := c.malloc(uint64(len(text))+1, mallocAlign)
	o := c.object(p.origin)
	o.set(0, o.size, cell{})
	copy(o.data, text)
	return p
}

// The forms of operator new and delete that a program may replace, as the Itanium ABI spells them.
var (
	operatorNew    = regexp.MustCompile(`^_Zn[wa][jm](St11align_val_t)?(RKSt9nothrow_t)?(12__hot_cold_t)?$|^\?\?(2|_U)@YAP(AXI|EAX_K)@Z$`)
	operatorDelete = regexp.MustCompile(`^_Zd[la]Pv[jm]?(St11align_val_t)?(RKSt9nothrow_t)?$|^\?\?(3|_V)@YAXP(AXI?|EAX(_K)?)@Z$`)
)

// allocator returns the function for a C++ operator or a declaration with allockind, or one with no body.
func allocator(v *ir.Value, attrs ir.CallAttrs) libFunction {
	switch name := strings.TrimPrefix(v.Callee(), "\x01"); {
	case operatorNew.MatchString(name) && strings.Contains(name, "align_val_t"):
		return libFunction{"ii", func(c libCall) cell { return c.malloc(c.int(0), checkedAlign(c.int(1))) }}
	case operatorNew.MatchString(name):
		return libFunction{"i", func(c libCall) cell { return c.malloc(c.int(0), mallocAlign) }}
	case operatorDelete.MatchString(name):
		return libFunction{"p", func(c libCall) cell { return c.free(c.args[0]) }}
	}
	kind, _ := attrs.Func.Get("allockind")
	size, sized := attrs.Func.Get("allocsize")
	kinds := strings.Split(strings.Trim(kind.Value, `"`), ",")
	block, align := paramWith(attrs, "allocptr"), paramWith(attrs, "allocalign")
	switch {
	case slices.Contains(kinds, "free") && block >= 0:
		return libFunction{"", func(c libCall) cell { return c.free(c.args[block]) }}
	case !sized || !v.Type().IsPointer() || !slices.Contains(kinds, "alloc") && (!slices.Contains(kinds, "realloc") || block < 0):
		return libFunction{}
	}
	stated, _ := attrs.Result.Get("align")
	return libFunction{"", func(c libCall) cell {
		alignment := max(stated.Uint(), mallocAlign)
		if align >= 0 {
			alignment = max(alignment, checkedAlign(c.int(align)))
		}
		p := c.malloc(c.product(integersIn(size.Value)), alignment)
		switch o := c.object(p.origin); {
		case slices.Contains(kinds, "uninitialized"):
		case slices.Contains(kinds, "zeroed") || c.mode == One:
			o.set(0, o.size, cell{})
		default:
			o.set(0, o.size, unknown(8, 0))
		}
		if slices.Contains(kinds, "realloc") {
			c.move(c.args[block], p)
		}
		return p
	}}
}

// product multiplies the arguments that allocsize names.
func (c libCall) product(factors []int64) uint64 {
	size := uint64(1)
	for _, i := range factors {
		over, product := bits.Mul64(size, c.int(int(i)))
		if over != 0 {
			unsupported("more memory than the limit")
		}
		size = product
	}
	return size
}
