package verify

import (
	"math/bits"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

func (c *checker) memoryAccess(v *ir.Value) {
	args := v.Args()
	switch v.Op() {
	case ir.OpAlloca:
		c.need(v.ElemType().IsSized(), "an alloca needs a type that has a size")
		c.need(len(args) == 0 || args[0].Type().IsInt(), "an alloca's count must be an integer")
		c.pointsTo(v.Type(), v.ElemType())
		c.prefer(amdgpuAllocaSpace, v.Type().AddrSpace() == 5 || !c.isAMDGPU(), "on amdgcn an alloca must be in addrspace(5)")
	case ir.OpLoad:
		c.access(v, args[0], v.Type(), "release", "acq_rel")
	case ir.OpStore:
		c.access(v, args[1], args[0].Type(), "acquire", "acq_rel")
	case ir.OpFence:
		c.orderings(v, 1, "unordered", "monotonic")
	case ir.OpCmpXchg:
		t := args[1].Type()
		c.same("the new value", args[2].Type(), t)
		c.need(t.IsInt() || t.IsPointer(), "cmpxchg works on integers and pointers")
		c.atomicAccess(args[0], t)
		c.need(!c.orderings(v, 2, "unordered")[1:].Has("release", "acq_rel"), "a failed cmpxchg cannot release")
	case ir.OpAtomicRMW:
		t := args[1].Type()
		if v.Text() != "xchg" && strings.HasPrefix(v.Text(), "f") != t.Scalar().IsFloat() {
			c.fail("atomicrmw %s does not work on %s", v.Text(), t)
		}
		c.atomicAccess(args[0], t)
		c.orderings(v, 1, "unordered")
	}
}

func (c *checker) access(v, pointer *ir.Value, t *ir.Type, forbidden ...string) {
	if !t.IsSized() {
		c.fail("%s has no size, so it cannot be in memory", t)
	}
	if !v.Flags().Has(ir.Atomic) {
		c.pointsTo(pointer.Type(), t)
		c.orderings(v, 0)
		return
	}
	c.atomicAccess(pointer, t)
	c.orderings(v, 1, forbidden...)
	c.need(v.Align() != 0, "an atomic access must state its alignment")
}

func (c *checker) atomicAccess(pointer *ir.Value, t *ir.Type) {
	c.pointsTo(pointer.Type(), t)
	if width := uint(t.Bits()); t.IsAggregate() || width != 0 && (width < 8 || bits.OnesCount(width) != 1) {
		c.fail("an access to %s cannot be atomic", t)
	}
}

func (c *checker) orderings(v *ir.Value, count int, forbidden ...string) ir.Attrs {
	words := v.Keywords()
	if len(words) > 0 && words[0].Name == "syncscope" {
		words = words[1:]
	}
	if len(words) != count {
		c.fail("this %s needs %d orderings, not %d", v.Op(), count, len(words))
	}
	if words.Has(forbidden...) {
		c.fail("a %s cannot be %s", v.Op(), strings.Join(forbidden, " or "))
	}
	return words
}
