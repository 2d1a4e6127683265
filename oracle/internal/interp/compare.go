package interp

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Difference is a behaviour of a target that its source cannot have.
type Difference struct {
	Kind      string // one of a few phrases, such as "wrong value"
	Where     string
	Want, Got string
}

// The kinds of differences.
const (
	WrongValue   = "wrong value"
	NewPoison    = "new poison"
	NewUndef     = "new undef"
	NewUndefined = "new undefined behaviour"
	WrongEnd     = "wrong exit"
	WrongOutput  = "wrong output"
)

// Compare returns nil if got, a run in mode One, refines want, a finished run in
// mode Every on the same input. A got that is inconclusive refines everything.
func Compare(want, got *Outcome) (d *Difference) {
	switch {
	case got.End > Undefined:
		return nil
	case got.End == Undefined:
		return &Difference{NewUndefined, "the run", "none", got.Why}
	case got.End != want.End || got.End == Exited && got.Status != want.Status:
		return &Difference{WrongEnd, "the run", want.Result(), got.Result()}
	case !bytes.Equal(want.Stdout, got.Stdout):
		return outputDifference(want.Stdout, got.Stdout)
	case got.End == Exited:
		return nil
	}
	c := comparison{want.machine, got.machine}
	c.want.steps, c.got.steps = 1<<62, 1<<62
	// A global that neither run touched may have contents that cannot be made.
	attempt(func() {
		if d = c.result(want, got); d == nil {
			d = c.memory()
		}
	})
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
	return &Difference{WrongOutput, fmt.Sprintf("line %d of the output", i+1), quote(wantLines[i]), quote(gotLines[i])}
}

type comparison struct{ want, got *machine }

func (c comparison) result(want, got *Outcome) *Difference {
	for i := range want.result {
		if kind := c.cell(want.result[i], got.result[i]); kind != "" {
			return &Difference{kind, "the result", want.Result(), got.Result()}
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
		if o := c.want.object(want.origin); o.kind != bufferObject {
			twin := c.twin(o)
			if twin == nil || o.symbol.Keywords().Has("unnamed_addr", "local_unnamed_addr") || want.bits-o.base > o.size {
				return ""
			}
			want.bits += twin.base - o.base
		}
	}
	switch {
	case !got.mask().without(want.mask()).isZero():
		return NewUndef
	case !want.value().xor(got.value()).without(want.mask()).isZero():
		return WrongValue
	}
	return ""
}

// twin returns the target's copy of a global that other modules can see, or nil.
func (c comparison) twin(o *object) *object {
	if o.symbol == nil || o.symbol.IsInternal() || o.symbol.Linkage() == "available_externally" {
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
		if want, got := c.want.object(id), c.got.object(c.got.buffers[i]); !sameBytes(want, got) {
			if d := c.object(want, got, "&"+strconv.Itoa(i)); d != nil {
				return d
			}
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
		if sameBytes(o, twin) {
			continue
		}
		if d := c.object(o, twin, string(ir.AppendName([]byte("@"), s.Name()))); d != nil {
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

func sameBytes(want, got *object) bool {
	return bytes.Equal(want.data, got.data) && bytes.Count(got.marks, []byte{0}) == len(got.marks)
}

func (c comparison) object(want, got *object, name string) *Difference {
	pointerSize := c.want.layout.StoreSize(ir.Ptr)
	for at := range want.size {
		if want.marks[at]|got.marks[at] == 0 && want.data[at] == got.data[at] {
			continue
		}
		size := uint64(1)
		if want.marks[at]&markAddress != 0 && at+pointerSize <= want.size && c.want.holdsAddress(&want.contents, at, pointerSize) {
			size = pointerSize
		}
		kind := c.cell(c.want.readScalar(&want.contents, at, size, true), c.got.readScalar(&got.contents, at, size, true))
		if kind != "" {
			end := min(at+8, want.size)
			return &Difference{kind, fmt.Sprintf("the bytes at %s+%d", name, at), c.want.showBytes(want, at, end), c.got.showBytes(got, at, end)}
		}
	}
	return nil
}

func (m *machine) showBytes(o *object, from, to uint64) string {
	var shown []string
	for at := from; at < to; at++ {
		switch b := m.byteAt(&o.contents, at); {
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
