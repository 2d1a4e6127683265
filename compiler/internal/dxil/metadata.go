package dxil

import (
	"maps"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// Pointers gives each pointer the type of what it points to, as LLVM 3.7 has it.
func Pointers(s *Shader, f *ir.Func) bool {
	f.SetRef(ir.GlobalRef(f.Name(), ir.PointerType(f.ValueType(), 0)))
	for v := range f.Instrs() {
		switch v.Op() {
		case ir.OpAlloca:
			v.SetType(ir.PointerType(v.ElemType(), 0))
		case ir.OpGEP:
			space := v.Type().AddrSpace()
			if array := v.Arg(0); array.IsConst() {
				g := s.Module.Global(array.Name())
				g.SetRef(ir.GlobalRef(g.Name(), ir.PointerType(g.ValueType(), space)))
				v.SetArg(0, g.Ref())
			}
			v.SetType(ir.PointerType(ir.PathType(v.ElemType(), make([]int, len(v.Args())-2)), space))
		}
	}
	return true
}

func numbers(list ...uint64) (fields []ir.Meta) {
	for _, n := range list {
		fields = append(fields, ir.ConstMeta(number(n)))
	}
	return fields
}

func (s *Shader) tuple(fields ...ir.Meta) ir.Meta {
	s.nodes = append(s.nodes, ir.NewNode(ir.NodeSpec{Fields: fields}))
	return ir.RefMeta(uint32(len(s.nodes) - 1))
}

// declare adds named metadata of one node, and drops the source's nodes.
func (s *Shader) declare(name string, fields ...ir.Meta) ir.Meta {
	node, header := s.tuple(fields...), s.Module.Header()
	header.Named = append(slices.Clip(header.Named), ir.NamedMeta{Name: name, Nodes: ir.Metas{node}})
	s.Module.SetHeader(header)
	s.setNodes(s.Module)
	return node
}

func (s *Shader) setNodes(m *ir.Module) {
	m.SetNodes(func(yield func(uint32, *ir.Node) bool) {
		for id, node := range s.nodes {
			if !yield(uint32(id), node) {
				return
			}
		}
	})
}

// The shader flags, which tell a driver what the hardware must have.
const (
	flagDoubles          = 1 << 2
	flagRawBuffers       = 1 << 4
	flagLowPrecision     = 1 << 5
	flagDoubleExtensions = 1 << 6
	flagTypedLoads       = 1 << 13 // of several components, from a UAV
	flagWaves            = 1 << 19
	flagInt64            = 1 << 20
	flagNative16Bits     = 1 << 23 // not merely "at least 16"
)

func typeFlags(t *ir.Type) int64 {
	switch t {
	case ir.Double:
		return flagDoubles
	case ir.I64:
		return flagInt64
	case ir.Half, ir.I16:
		return flagLowPrecision | flagNative16Bits
	}
	return 0
}

func (s *Shader) flagsOf(v *ir.Value) int64 {
	flags := typeFlags(v.Type())
	for _, arg := range v.Args() {
		flags |= typeFlags(arg.Type())
	}
	extended := v.Op() == ir.OpFDiv || v.Callee() == "dx.op.tertiary.f64" && v.Arg(1).Uint() == uint64(arithmetic["fma"].code)
	if !s.Faults.Has(fault.DoubleConversionFlag) {
		extended = extended || slices.Contains([]ir.Op{ir.OpFPToUI, ir.OpFPToSI, ir.OpUIToFP, ir.OpSIToFP}, v.Op())
	}
	if extended && flags&flagDoubles != 0 {
		flags |= flagDoubleExtensions
	}
	return flags
}

// Metadata states the versions, the entry point and its shader flags.
func Metadata(s *Shader, f *ir.Func) bool {
	const flagsTag, threadsTag = 0, 4
	flags := s.flags
	for v := range f.Instrs() {
		flags |= s.flagsOf(v)
	}
	if flags&flagLowPrecision != 0 && s.minor < rawAccess {
		lower.Refuse("a 16-bit type before shader model 6.2")
	}
	s.declare("dx.version", numbers(1, uint64(s.minor))...)
	s.declare("dx.valver", numbers(1, newestModel)...)
	s.declare("dx.shaderModel", append([]ir.Meta{ir.TextMeta(ir.MetaString, "cs")}, numbers(6, uint64(s.minor))...)...)
	properties := s.tuple(
		ir.ConstMeta(number(flagsTag)), ir.ConstMeta(ir.ConstInt(ir.I64, flags)), ir.ConstMeta(number(threadsTag)), s.tuple(numbers(s.threads[:]...)...))
	s.declare("dx.entryPoints", ir.ConstMeta(f.Ref()), ir.TextMeta(ir.MetaString, f.Name()), ir.Meta{}, s.resources, properties)
	return false
}

// Finish returns a module with only the shader and what it uses.
func (s *Shader) Finish(f *ir.Func) *ir.Module {
	m := new(ir.Module)
	header := ir.Header{Triple: "dxil-ms-dx", Layout: layout, Named: s.Module.Header().Named, TypedPointers: true}
	header.Types = slices.SortedFunc(maps.Values(s.types), func(a, b *ir.Type) int { return strings.Compare(a.Name(), b.Name()) })
	m.SetHeader(header)
	s.setNodes(m)
	m.PutFunc(f)
	f.SetCallAttrs(ir.CallAttrs{})
	f.SetKeywords(nil)
	f.SetOptions(nil)
	f.SetAttachments(nil)
	f.SetData(nil)
	f.SetUseOrders(nil)
	for v := range f.Instrs() {
		if v.Op() == ir.OpCall {
			m.PutFunc(s.declared[v.Callee()])
		} else if v.Op() == ir.OpGEP && v.Arg(0).IsConst() {
			m.PutGlobal(s.Module.Global(v.Arg(0).Name()))
		}
	}
	return m
}
