// Package native wraps functions so that a machine can run them on their inputs.
//
// A call's whole state is one record of bytes: its arguments, its result, the
// variables that other modules can see, and its buffers. A thunk makes the call
// from the record. The interpreter runs the same thunk, so the records that the two
// leave can be compared byte by byte.
package native

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// Align is that of a record, and of its buffers before their skew.
const Align = 64

// slotBytes is the size of the slots that hold a scalar.
const slotBytes = 8

// Thunk calls one function.
type Thunk struct {
	// Func takes a record.
	Func *ir.Func

	module *ir.Module
	callee *ir.Func
	block  *ir.Block
	size   int // of the record before its buffers
	labels []label
}

// label says what lies in a record from an offset on, starting with which of its bytes.
type label struct {
	offset int
	what   string
	first  int
}

// NewThunk adds to a module the thunk of one of its functions. That first resets the variables
// which the function can reach.
func NewThunk(m *ir.Module, f *ir.Func) (*Thunk, error) {
	variables, err := variablesOf(m, f)
	if err := cmp.Or(checkSignature(f), err); err != nil {
		return nil, err
	}
	t := &Thunk{module: m, callee: f}
	signature := ir.FuncType(ir.Void, []*ir.Type{m.PointerTo(ir.I8, 0)}, false)
	t.Func = ir.NewFunc(ir.GlobalRef(f.Name()+thunkSuffix, m.PointerTo(signature, 0)), signature)
	t.Func.Params()[0].SetName(recordName)
	t.Func.SetCallAttrs(ir.CallAttrs{Func: machineAttrs(f)})
	t.block = t.Func.AddBlock("")
	for _, g := range variables {
		first := ir.NewGlobal(ir.GlobalConstant, ir.GlobalRef(g.Name()+".first", g.Ref().Type()), g.ValueType(), g.Init())
		first.SetLinkage("private")
		m.PutGlobal(first)
		t.copy(g.Ref(), first.Ref(), g.ValueType())
	}
	args := make([]*ir.Value, len(f.Params()))
	for i, param := range f.Params() {
		args[i] = t.read(param.Type())
	}
	call := ir.Call(f, args...)
	call.SetCallAttrs(ir.CallAttrs{Conv: f.CallAttrs().Conv, Params: f.CallAttrs().Params, Result: f.CallAttrs().Result})
	t.labels = append(t.labels, label{offset: t.size, what: "the result"})
	t.write(t.block.Append(call))
	for _, g := range variables {
		if !g.IsInternal() {
			t.labels = append(t.labels, label{offset: t.size, what: "@" + g.Name()})
			t.copy(t.take(int(m.Layout().StoreSize(g.ValueType()))), g.Ref(), g.ValueType())
		}
	}
	t.block.Append(ir.NewValue(ir.OpRet, ir.Void))
	m.PutFunc(t.Func)
	return t, nil
}

const recordName, thunkSuffix = "record", ".thunk"

// machineAttrs returns those of a function on which its callers must agree with it.
func machineAttrs(f *ir.Func) ir.Attrs {
	return slices.DeleteFunc(slices.Clone(f.CallAttrs().Func), func(a ir.Attr) bool {
		return !slices.Contains([]string{"target-cpu", "target-features", "use-soft-float", "min-legal-vector-width", "prefer-vector-width"}, a.Name)
	})
}

func checkSignature(f *ir.Func) error {
	var plain func(t *ir.Type) bool
	plain = func(t *ir.Type) bool {
		if t.Kind() == ir.KindStruct {
			return !slices.ContainsFunc(t.Fields(), func(field *ir.Type) bool { return !plain(field) })
		}
		return !t.IsScalable() && t.Len() <= 256 && (t.IsInt() || t.IsFloat() || t.Len() > 0 && plain(t.Elem()))
	}
	for _, param := range f.Params() {
		if t := param.Type(); !plain(t) && (!t.IsPointer() || t.AddrSpace() != 0) {
			return fmt.Errorf("unsupported: an argument of type %s", t)
		}
	}
	if f.Result() != ir.Void && !plain(f.Result()) || f.ValueType().IsVariadic() {
		return fmt.Errorf("unsupported: a function of type %s", f.ValueType())
	}
	return nil
}

func (t *Thunk) cast(op ir.Op, x *ir.Value, to *ir.Type) *ir.Value {
	if x.Type() == to {
		return x
	}
	return t.block.Append(ir.NewValue(op, to, x))
}

func (t *Thunk) pointerAs(pointer *ir.Value, pointee *ir.Type) *ir.Value {
	return t.cast(ir.OpBitCast, pointer, t.module.PointerTo(pointee, 0))
}

func (t *Thunk) at(offset *ir.Value) *ir.Value {
	return t.block.Append(ir.GEP(ir.I8, 0, t.Func.Params()[0], offset))
}

// take reserves whole slots of the record.
func (t *Thunk) take(bytes int) *ir.Value {
	offset := t.size
	t.size += roundUp(bytes, slotBytes)
	return t.at(ir.ConstInt(ir.I64, int64(offset)))
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func (t *Thunk) copy(to, from *ir.Value, typ *ir.Type) {
	to, from = t.pointerAs(to, ir.I8), t.pointerAs(from, ir.I8)
	size := ir.ConstBits(ir.I64, t.module.Layout().StoreSize(typ))
	t.block.Append(t.module.CallIntrinsic("memcpy", []*ir.Type{to.Type(), from.Type(), ir.I64}, ir.Void, to, from, size, ir.Zero(ir.I1)))
}

// holder returns the integer that a scalar is kept in.
func holder(scalar *ir.Type) *ir.Type { return ir.IntType(roundUp(max(scalar.Bits(), 1), 8*slotBytes)) }

// read loads an argument. A pointer is kept as its offset in the record.
func (t *Thunk) read(typ *ir.Type) *ir.Value {
	if typ.IsVector() || typ.IsAggregate() {
		v := ir.Zero(typ)
		for i := range typ.Len() {
			if member := t.read(typ.Member(i)); typ.IsVector() {
				v = t.block.Append(ir.NewValue(ir.OpInsertElement, typ, v, member, ir.ConstInt(ir.I32, int64(i))))
			} else {
				v = t.block.Append(ir.InsertValue(v, member, i))
			}
		}
		return v
	}
	x := t.block.Append(ir.Load(holder(typ), t.pointerAs(t.take(holder(typ).Bits()/8), holder(typ)), slotBytes))
	if typ.IsInt() && typ.Bits() < holder(typ).Bits() { // so that the filler above it gets into the register
		x.SetFlags(ir.Volatile)
	}
	if typ.IsPointer() {
		return t.cast(ir.OpBitCast, t.at(x), typ)
	}
	return t.cast(ir.OpBitCast, t.cast(ir.OpTrunc, x, ir.IntType(typ.Bits())), typ)
}

func (t *Thunk) write(v *ir.Value) {
	typ := v.Type()
	for i := range typ.Len() {
		if typ.IsVector() {
			t.write(t.block.Append(ir.NewValue(ir.OpExtractElement, typ.Elem(), v, ir.ConstInt(ir.I32, int64(i)))))
		} else {
			t.write(t.block.Append(ir.ExtractValue(v, i)))
		}
	}
	if typ.IsInt() || typ.IsFloat() {
		x := t.cast(ir.OpZExt, t.cast(ir.OpBitCast, v, ir.IntType(typ.Bits())), holder(typ))
		t.block.Append(ir.Store(x, t.pointerAs(t.take(x.Type().Bits()/8), x.Type()), slotBytes))
	}
}

// Record is the state of one call.
type Record struct {
	Bytes  []byte
	VScale int
	labels []label
}

var errNoBits = errors.New("unsupported: an input that is poison or undef, or a pointer into no buffer")

// guardBytes lie on each side of a buffer, at the least.
const guardBytes = 16

// filler is what a record holds where nothing else is, as zeros would hide a missing extension or a stray store.
func filler(n int) []byte {
	fill := make([]byte, n)
	for i := range fill {
		fill[i] = 0xa5 + byte(i%7)
	}
	return fill
}

// Record lays out an input.
func (t *Thunk) Record(p *interp.Program, input interp.Input) (Record, error) {
	r, starts := Record{Bytes: filler(t.size), VScale: input.VScale, labels: slices.Clip(t.labels)}, []int{}
	for i, buffer := range input.Buffers {
		if buffer.Poison != nil {
			return r, errNoBits
		}
		start := roundUp(len(r.Bytes)+guardBytes, Align) + buffer.Skew%Align
		r.Bytes = append(append(r.Bytes, filler(start-len(r.Bytes))...), buffer.Data...)
		name := fmt.Sprint("&", i)
		starts, r.labels = append(starts, start), append(r.labels, label{start - guardBytes, name, -guardBytes})
	}
	r.Bytes = append(r.Bytes, filler(roundUp(len(r.Bytes)+guardBytes, Align)-len(r.Bytes))...)
	slots := r.Bytes
	for i, param := range t.callee.Params() {
		leaves, _ := p.Leaves(param.Type())
		lanes := append(slices.Clip(input.Lanes(interp.ParamName(t.callee, i))), make([]interp.Lane, len(leaves))...)
		for n, leaf := range leaves {
			lane, size := lanes[n], holder(leaf).Bits()/8
			value, bits := new(big.Int).SetUint64(lane.Bits), leaf.Bits()
			switch {
			case lane.Kind == interp.Pointer && leaf.IsPointer():
				value, bits = value.SetUint64(uint64(starts[lane.Buffer])+lane.Bits), 8*size
			case lane.Kind != interp.Number || leaf.IsPointer():
				return r, errNoBits
			case lane.Wide != nil:
				value = lane.Wide
			}
			t.putLowBits(slots[:size], value, bits)
			slots = slots[size:]
		}
	}
	return r, nil
}

// putLowBits leaves the other bits of a holder as they are.
func (t *Thunk) putLowBits(holder []byte, value *big.Int, bits int) {
	low := new(big.Int).Lsh(big.NewInt(1), uint(bits))
	all := new(big.Int).SetBytes(holder)
	all.Lsh(all.Rsh(all, uint(bits)), uint(bits)).Or(all, low.Mod(value, low)).FillBytes(holder)
	if !t.module.Layout().BigEndian() {
		slices.Reverse(holder)
	}
}

// Input is what the interpreter calls the thunk with. The machine may put the record anywhere.
func (r Record) Input() interp.Input {
	args := []interp.Arg{{Name: recordName, Lanes: []interp.Lane{{Kind: interp.Pointer}}}}
	return interp.Input{Args: args, Buffers: []interp.Buffer{{Data: r.Bytes, Align: Align}}, VScale: r.VScale}
}

// Where names a byte of the record.
func (r Record) Where(offset int) string {
	for _, l := range slices.Backward(r.labels) {
		if offset >= l.offset {
			return fmt.Sprintf("the bytes at %s%+d", l.what, l.first+offset-l.offset)
		}
	}
	return "an argument's slot"
}
