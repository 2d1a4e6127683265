package interp

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file decides whether one run refines another. It compares how they ended, their calls and their
// output, then the result, then the memory that a caller can see, and reports the first difference.
//
// Poison in the source allows anything, and a free bit either value. The two runs place their globals
// differently, so a pointer to one is compared by its offset in the global of the same name.

// Difference is a behaviour of a target that its source cannot have.
type Difference struct {
	Kind      string // one of a few phrases, such as "wrong value"
	Where     string
	Want, Got string
	// Caveat, unless it is empty, says why LLVM may not regard this as a new bug.
	Caveat string
}

// The kinds of differences.
const (
	WrongValue      = "wrong value"
	NewPoison       = "new poison"
	NewUndef        = "new undef"
	NewUndefined    = "new undefined behaviour"
	WrongEnd        = "wrong exit"
	WrongOutput     = "wrong output"
	WrongCall       = "wrong call"
	NewCapture      = "captured pointer"
	WrongProvenance = "wrong provenance"
)

// Compare returns nil if got, a run in mode One, refines want, a finished run in
// mode Every on the same input. A got that is inconclusive refines everything.
func Compare(want, got *Outcome) *Difference {
	if got.consulted { // it has followed one path of the cover
		want = got.machine.source
	} else if got.machine.source != nil { // it suits any path, and finds foreign memory where this one has
		got.machine.source = want
	}
	d := compareEnds(want, got)
	switch {
	case d == nil:
	case d.Kind == WrongProvenance:
		d.Caveat = "the pointers are equal, and differ only in provenance, which LLVM is known to confuse"
	case want.machine.givenUndef:
		d.Caveat = "an argument is undef, whose uses LLVM is known to treat as one value"
	case want.machine.mixesOrigins:
		d.Caveat = "the source compares pointers that may be equal but differ in provenance, which LLVM is known to confuse"
	}
	return d
}

func compareEnds(want, got *Outcome) (d *Difference) {
	c := comparison{want.machine, got.machine}
	switch {
	case got.End > Undefined:
		return nil
	case got.End == Undefined:
		return &Difference{Kind: NewUndefined, Where: "the run", Want: want.Result(), Got: got.Result()}
	case got.End == Diverged:
		return got.machine.difference
	}
	c.want.steps, c.got.steps = 1<<62, 1<<62
	switch missing := c.missingEvent(want.End); {
	case missing != nil && (got.End == want.End || want.End == Halted):
		return missing
	case got.End != want.End || got.End == Exited && got.Status != want.Status:
		return &Difference{Kind: WrongEnd, Where: "the run", Want: want.Result(), Got: got.Result()}
	case !bytes.Equal(want.Stdout, got.Stdout):
		return outputDifference(want.Stdout, got.Stdout)
	case got.End != Returned && got.End != Unwound:
		return nil
	}
	// A global that neither run touched may have contents that cannot be made.
	stopped := attempt(func() {
		d = c.result(want, got)
		if d == nil {
			d = c.memory()
		}
		if d == nil && c.want.events && c.want.usesHeap {
			d = c.heap(want.result, got.result, appendLeaves(nil, want.resultType))
		}
	})
	if stopped != nil && strings.HasPrefix(stopped.why, InternalError) { // which must not pass for agreement
		panic(strings.TrimPrefix(stopped.why, InternalError+": "))
	}
	return d
}

func outputDifference(want, got []byte) *Difference {
	const most = 200
	wantLines, gotLines := append(bytes.SplitAfter(want, []byte("\n")), nil), append(bytes.SplitAfter(got, []byte("\n")), nil)
	i := 0
	for bytes.Equal(wantLines[i], gotLines[i]) {
		i++
	}
	quote := func(line []byte) string { return strconv.Quote(string(line[:min(len(line), most)])) }
	return &Difference{Kind: WrongOutput, Where: fmt.Sprintf("line %d of the output", i+1), Want: quote(wantLines[i]), Got: quote(gotLines[i])}
}

type comparison struct{ want, got *machine }

func (c comparison) result(want, got *Outcome) *Difference {
	for i := range want.result {
		if kind := c.cell(want.result[i], got.result[i]); kind != "" {
			return &Difference{Kind: kind, Where: "the result", Want: want.Result(), Got: got.Result()}
		}
	}
	return nil
}

// cell returns the kind of difference between two cells, or "".
func (c comparison) cell(want, got cell) string {
	switch {
	case want.isPoison():
		return ""
	case got.isPoison():
		return NewPoison
	case got.isFree() && want.state&undef == 0:
		return NewUndef
	}
	if want.origin != 0 {
		if got.origin != 0 && c.got.uncaptured(got.origin)&^c.want.uncaptured(want.origin) != 0 {
			return NewCapture
		}
		if c.swapsBuffers(want, got) {
			return WrongProvenance
		}
		if o := c.want.object(want.origin); o.kind != bufferObject {
			twin := c.twin(o)
			switch {
			case want.bits-o.base > o.size || o.freed:
				return ""
			case got == (cell{}) && c.want.events && !want.isFree() && !c.mayHaveFailed(o):
				return WrongValue
			case twin == nil || !hasIdentity(o.symbol) && !isDeclared(c.want.module, o.symbol) || mayBecomeJump(o.symbol):
				return ""
			}
			want.bits += twin.base - o.base
		}
	}
	switch {
	case !got.mask().without(want.mask()).isZero():
		return NewUndef
	case !want.value().xor(got.value()).without(want.mask()).isZero(), !want.admits(got):
		return WrongValue
	}
	return ""
}

// swapsBuffers reports whether two pointers have one address, but may access different buffers of the input.
func (c comparison) swapsBuffers(want, got cell) bool {
	if got.origin == 0 || want.bits != got.bits || c.want.movesAddresses || !c.want.events {
		return false
	}
	a, b := c.want.object(want.origin), c.got.object(got.origin)
	return a.kind == bufferObject && b.kind == bufferObject && a.base != b.base && c.want.pageIndex(a.base) < 0 && c.got.pageIndex(b.base) < 0
}

// mayHaveFailed reports whether null may stand for an object in what an output leaves behind, since an allocation may fail.
func (c comparison) mayHaveFailed(o *object) bool {
	return o.kind == heapObject && len(c.got.calls) == 0
}

// mayBecomeJump reports whether control-flow integrity may put a jump table's entry in place of a function's address.
func mayBecomeJump(s *ir.Symbol) bool {
	return s.Kind() == ir.GlobalFunc && s.Attachments().Get("type").Kind() != ir.MetaNull
}

// twin returns the target's copy of a global that other modules can see, or nil.
func (c comparison) twin(o *object) *object {
	if o.symbol == nil || o.symbol.IsInternal() || o.symbol.Linkage() == "available_externally" || ir.IsUnnamed(o.symbol.Name()) {
		return nil
	}
	id := c.got.origins[o.symbol.Name()]
	if id == 0 || c.got.symbols[id].Kind() != o.symbol.Kind() || c.got.symbols[id].size != o.size {
		return nil
	}
	return c.got.object(id)
}

func (c comparison) memory() *Difference {
	for i, id := range c.want.buffers {
		if d := c.object(c.want.object(id), c.got.object(c.got.buffers[i])); d != nil {
			return d
		}
	}
	for _, id := range c.want.pages {
		want := c.want.object(id)
		if d := c.object(want, c.got.object(c.got.page(want.base, true))); d != nil {
			return d
		}
	}
	for _, id := range c.touched() {
		s := &c.want.symbols[id]
		if s.Kind() != ir.GlobalVariable || ir.IsIntrinsic(s.Name()) || ir.IsUnnamed(s.Name()) {
			continue
		}
		o := c.want.object(id)
		twin := c.twin(o)
		if twin == nil || o.data == nil && twin.data == nil {
			continue
		}
		c.want.materialise(o)
		c.got.materialise(twin)
		if d := c.object(o, twin); d != nil {
			return d
		}
	}
	return nil
}

// touched returns the source's symbols that either run has used, in order.
func (c comparison) touched() []uint32 {
	ids := slices.Clone(c.want.touched)
	for _, id := range c.got.touched {
		if own := c.want.origins[c.got.symbols[id].Name()]; own != 0 {
			ids = append(ids, own)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func sameBytes(want, got *contents) bool {
	return bytes.Equal(want.data, got.data) && bytes.Count(got.marks, []byte{0}) == len(got.marks) &&
		(want.origins == nil || bytes.Count(want.marks, []byte{0}) == len(want.marks))
}

func (c comparison) object(want, got *object) *Difference {
	switch {
	case want.freed:
		return nil
	case got.freed:
		return &Difference{Kind: WrongValue, Where: c.want.objectName(want), Want: "not freed", Got: "freed"}
	}
	return c.contents(&want.contents, got, 0, func() string { return c.want.objectName(want) })
}

// contents compares an object's bytes with those that lie shift further on in one of the output's.
func (c comparison) contents(want *contents, got *object, shift uint64, name func() string) *Difference {
	if shift == 0 && sameBytes(want, &got.contents) {
		return nil
	}
	pointerSize, length := c.want.layout.StoreSize(ir.Ptr), uint64(len(want.data))
	for at := range length {
		there := at + shift
		inside := there < got.size
		if want.spans != nil && inside {
			if allowed, found, strays := c.straysFromSpan(want, at, got, there); strays {
				return &Difference{Kind: WrongValue, Where: fmt.Sprintf("the bytes at %s+%d", name(), at), Want: allowed, Got: found}
			}
		}
		if inside && want.marks[at]|got.marks[there] == 0 && want.data[at] == got.data[there] {
			continue
		}
		size := uint64(1)
		if want.marks[at]&markAddress != 0 && at+pointerSize <= length && c.want.holdsAddress(want, at, pointerSize) {
			size = pointerSize
		}
		found, shown := unknown(int(8*size), undef), "nothing"
		if inside && size <= got.size-there {
			found = c.got.readScalar(&got.contents, there, size, true)
		}
		kind := c.cell(c.want.readScalar(want, at, size, true), found)
		if kind == "" {
			continue
		}
		if inside {
			shown = c.got.showBytes(&got.contents, there, min(there+8, got.size))
		}
		return &Difference{Kind: kind, Where: fmt.Sprintf("the bytes at %s+%d", name(), at), Want: c.want.showBytes(want, at, min(at+8, length)), Got: shown}
	}
	return nil
}

func (m *machine) showBytes(c *contents, from, to uint64) string {
	var shown []string
	for at := from; at < to; at++ {
		switch b := m.byteAt(c, at); {
		case b.isPoison():
			shown = append(shown, "poison")
		case b.isFree():
			shown = append(shown, "??")
		default:
			shown = append(shown, fmt.Sprintf("%02x", b.bits))
		}
	}
	return strings.Join(shown, " ")
}
