package dxil

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// op is an operation of DXIL: an opcode, given to a function that several share.
type op struct {
	code      int
	class     string
	overloads []*ir.Type
}

func (o op) takes(t *ir.Type) bool { return slices.Contains(o.overloads, t) }

var (
	floats, narrowFloats = []*ir.Type{ir.Half, ir.Float, ir.Double}, []*ir.Type{ir.Half, ir.Float}
	integers             = []*ir.Type{ir.I16, ir.I32, ir.I64}
)

// arithmetic holds the intrinsics that are one operation on the same operands.
var arithmetic = map[string]op{
	"fabs": {6, "unary", floats}, "dx.saturate": {7, "unary", floats},
	"dx.isnan": {8, "isSpecialFloat", narrowFloats}, "dx.isinf": {9, "isSpecialFloat", narrowFloats},
	"dx.frac": {22, "unary", narrowFloats}, "sqrt": {24, "unary", narrowFloats},
	"cos": {12, "unary", narrowFloats}, "sin": {13, "unary", narrowFloats}, "tan": {14, "unary", narrowFloats},
	"exp2": {21, "unary", narrowFloats}, "log2": {23, "unary", narrowFloats}, "dx.rsqrt": {25, "unary", narrowFloats},
	"rint": {26, "unary", narrowFloats}, "floor": {27, "unary", narrowFloats},
	"ceil": {28, "unary", narrowFloats}, "trunc": {29, "unary", narrowFloats},
	"bitreverse": {30, "unary", integers}, "ctpop": {31, "unaryBits", integers}, "dx.firstbitlow": {32, "unaryBits", integers},
	"dx.firstbituhigh": {33, "unaryBits", integers}, "dx.firstbitshigh": {34, "unaryBits", integers},
	"maxnum": {35, "binary", floats}, "minnum": {36, "binary", floats},
	"smax": {37, "binary", integers}, "smin": {38, "binary", integers}, "umax": {39, "binary", integers}, "umin": {40, "binary", integers},
	"fmuladd": {46, "tertiary", floats}, "fma": {47, "tertiary", floats[2:]},
	"dx.imad": {48, "tertiary", integers}, "dx.umad": {49, "tertiary", integers},
}

var threadIDs = map[string]op{
	"dx.thread.id": {code: 93, class: "threadId"}, "dx.group.id": {code: 94, class: "groupId"},
	"dx.thread.id.in.group":           {code: 95, class: "threadIdInGroup"},
	"dx.flattened.thread.id.in.group": {code: 96, class: "flattenedThreadIdInGroup"},
}

// The bits of a barrier's mode.
const syncGroup, fenceDevice, fenceShared = 1, 2, 8

var barriers = map[string]int{
	"dx.group.memory.barrier": fenceShared, "dx.group.memory.barrier.with.group.sync": fenceShared | syncGroup,
	"dx.device.memory.barrier": fenceDevice, "dx.device.memory.barrier.with.group.sync": fenceDevice | syncGroup,
	"dx.all.memory.barrier": fenceDevice | fenceShared, "dx.all.memory.barrier.with.group.sync": fenceDevice | fenceShared | syncGroup,
}

var (
	barrier                       = op{code: 80, class: "barrier"}
	bufferLoad, bufferStore       = op{code: 68, class: "bufferLoad"}, op{code: 69, class: "bufferStore"}
	rawBufferLoad, rawBufferStore = op{code: 139, class: "rawBufferLoad"}, op{code: 140, class: "rawBufferStore"}
)

// memoryUse holds the attribute of each class that is not readnone.
var memoryUse = map[string]string{
	"createHandle": "readonly", "bufferLoad": "readonly", "rawBufferLoad": "readonly",
	"bufferStore": "", "rawBufferStore": "", "barrier": "noduplicate", "cbufferLoadLegacy": "readonly",
}

// call adds a call of an operation, with no overload if that is nil.
func (s *Shader) call(b *lower.Builder, o op, overload, result *ir.Type, args ...*ir.Value) *ir.Value {
	name, args := "dx.op."+o.class, append([]*ir.Value{number(o.code)}, args...)
	if overload != nil {
		name += "." + overload.Mangled()
	}
	if s.declared[name] == nil {
		params := make([]*ir.Type, len(args))
		for i, arg := range args {
			params[i] = arg.Type()
		}
		t, attrs := ir.FuncType(result, params, false), ir.Attrs{{Name: "nounwind"}}
		if use, listed := memoryUse[o.class]; !listed && !strings.HasPrefix(o.class, "wave") {
			attrs = append(attrs, ir.Attr{Name: "readnone"})
		} else if use != "" {
			attrs = append(attrs, ir.Attr{Name: use})
		}
		s.declared[name] = ir.NewFunc(ir.GlobalRef(name, ir.PointerType(t, 0)), t)
		s.declared[name].SetCallAttrs(ir.CallAttrs{Func: attrs})
		s.Module.PutFunc(s.declared[name])
	}
	return b.Add(ir.Call(s.declared[name], args...))
}

// Operations turns each intrinsic into calls of dx.op functions.
//
// The vectors around loads and stores are the last. Each is stood for by a constant
// aggregate of its lanes, from which the builder folds any lane that is asked for.
func Operations(s *Shader, f *ir.Func) bool {
	handles := map[*ir.Value]resource{}
	s.Rewrite(f, func(b *lower.Builder, v *ir.Value) *ir.Value {
		switch name := operation(v); {
		case name == "insertelement":
			lanes := lanesOf(b, v.Arg(0))
			lanes[v.Arg(2).Uint()] = v.Arg(1)
			return ir.NewConst(ir.OpAggregate, v.Type(), lanes...)
		case v.Op() != ir.OpCall || name == "":
			return nil
		case name == bindCall:
			r := s.rangeOf(v)
			handle := s.createHandle(b, r, v.Arg(4))
			handles[handle] = r
			return handle
		case name == loadCall:
			return s.loadComponents(b, v, handles[v.Arg(1)])
		case name == storeCall:
			s.storeComponents(b, v, handles[v.Arg(1)])
			return lower.Gone
		}
		return s.plainOperation(b, v)
	})
	s.declareRanges()
	return true
}

func (s *Shader) plainOperation(b *lower.Builder, v *ir.Value) *ir.Value {
	name, args := operation(v), v.CallArgs()
	if o, isID := threadIDs[name]; isID {
		return s.call(b, o, ir.I32, ir.I32, args...)
	}
	if _, isWave := waveOperations[name]; isWave {
		return s.waveOperation(b, v, name)
	}
	if mode := barriers[name]; mode != 0 {
		s.call(b, barrier, nil, ir.Void, number(mode))
		return lower.Gone
	}
	if first := map[string]string{"ctlz": "dx.firstbituhigh", "cttz": "dx.firstbitlow"}[name]; first != "" {
		n := s.call(b, arithmetic[first], ir.I32, ir.I32, args[0])
		if s.Faults.Has(fault.FirstBitOfZero) {
			return n
		}
		return s.call(b, arithmetic["umin"], ir.I32, ir.I32, n, number(32)) // with no such bit it gives -1
	}
	if len(args) == 0 || !arithmetic[name].takes(args[0].Type()) {
		lower.Refuse(lower.Describe(v))
	}
	return s.call(b, arithmetic[name], args[0].Type(), v.Type(), args...)
}

// coordinates returns a handle and its two coordinates, of which only a structured buffer has both.
func coordinates(v *ir.Value, r resource) []*ir.Value {
	if r.kind != structuredBuffer {
		return []*ir.Value{v.Arg(1), v.Arg(2), ir.Undef(ir.I32)}
	}
	return slices.Clone(v.CallArgs()[:3])
}

func mask(lanes int) *ir.Value { return ir.ConstInt(ir.I8, 1<<lanes-1) }

func alignment(lane *ir.Type) *ir.Value { return number(min(lane.Bits()/8, word)) }

func (s *Shader) loadComponents(b *lower.Builder, v *ir.Value, r resource) *ir.Value {
	t, args := v.Type().Member(0), coordinates(v, r)
	o, lane, lanes := bufferLoad, t.Scalar(), make([]*ir.Value, max(t.Len(), 1))
	if s.minor >= rawAccess && r.kind != typedBuffer {
		o, args = rawBufferLoad, append(args, mask(len(lanes)), alignment(lane))
	}
	if r.class == uav && r.lanes > 1 {
		s.flags |= flagTypedLoads
	}
	var loaded *ir.Value
	for i := range lanes {
		if r.class == cbv {
			lanes[i] = s.loadConstant(b, lane, args[0], b.OpInt(ir.OpAdd, args[1], i*lane.Bits()/8))
			continue
		}
		if loaded == nil {
			loaded = s.call(b, o, lane, s.structNamed("dx.types.ResRet."+lane.Mangled(), lane, lane, lane, lane, ir.I32), args...)
		}
		lanes[i] = b.Add(ir.ExtractValue(loaded, i))
	}
	value := lanes[0]
	if t.IsVector() {
		value = ir.NewConst(ir.OpAggregate, t, lanes...)
	}
	return ir.NewConst(ir.OpAggregate, v.Type(), value, ir.ConstInt(ir.I1, 1))
}

func (s *Shader) storeComponents(b *lower.Builder, v *ir.Value, r resource) {
	lanes, args := lanesOf(b, v.Arg(4)), coordinates(v, r)
	for r.kind == typedBuffer && len(lanes) < components { // it must be given all four
		lanes = append(lanes, lanes[0])
	}
	o, lane, written := bufferStore, lanes[0].Type(), len(lanes)
	if s.Faults.Has(fault.StoreMaskOfThree) && written == 3 {
		written = components
	}
	args = slices.Concat(args, lanes, slices.Repeat([]*ir.Value{ir.Undef(lane)}, components-len(lanes)), []*ir.Value{mask(written)})
	if s.minor >= rawAccess && r.kind != typedBuffer {
		o, args = rawBufferStore, append(args, alignment(lane))
	}
	s.call(b, o, lane, ir.Void, args...)
}
