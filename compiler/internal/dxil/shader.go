// Package dxil turns a compute shader, as clang's HLSL front end writes it, into
// DXIL: the IR of LLVM 3.7, with scalars only, and calls of dx.op functions for
// all but plain arithmetic.
//
// Its stages lie between those that it shares with the other backend. [Builtins]
// and [Intrinsics] expand what DXIL has no operation for. After [ConstantBuffers] and [Align],
// [Resources] makes each access of a buffer a call, and [Flatten] makes all other memory flat
// arrays. [Legalise] removes the instructions that DXIL lacks, [Operations] calls
// the dx.op functions, [Pointers] gives pointers their types, and [Metadata]
// describes the shader.
package dxil

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// layout is the output's.
var layout, _ = ir.ParseLayout("e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64")

// Layout returns the layout to lower a module under. That is its own, as releases
// differ on how vectors lie in a buffer.
func Layout(m *ir.Module) *ir.Layout {
	own := m.Header().Layout
	if own == nil {
		return layout
	}
	for _, t := range []*ir.Type{ir.Ptr, ir.PointerType(nil, sharedSpace)} {
		if own.BigEndian() || own.Bits(t) != 32 || own.IndexBits(t) != 32 || own.AllocaSpace() != 0 {
			lower.Refuse("a data layout that is not little-endian with 32-bit pointers")
		}
	}
	return own
}

// sharedSpace holds the variables that the threads of a group share.
const sharedSpace = 3

// IsEntry reports whether f is a compute shader.
func IsEntry(f *ir.Func) bool {
	stage, _ := f.CallAttrs().Func.Pair("hlsl.shader")
	return stage.Value == "compute"
}

// Target says what the shared stages leave alone.
var Target = lower.Target{
	Native: native, Keeps: isArrayCall, SelectedLanes: 4,
	Lanewise: func(name string) bool {
		return arithmetic[name].overloads != nil || waveOperations[name].overloads != nil
	},
}

// Shader is the state of one compilation.
type Shader struct {
	*lower.Context
	minor     int // of the shader model
	threads   [3]uint64
	ranges    [cbv + 1][]resource // by class
	cbuffers  []ir.Metas
	flags     int64               // those that resources and their operations bring
	declared  map[string]*ir.Func // the dx.op functions
	types     map[string]*ir.Type // the named structs
	nodes     []*ir.Node
	resources ir.Meta // the node that lists the ranges, or null
}

// The minor versions of shader model 6 that bring something new.
const (
	rawAccess     = 2 // and 16-bit types
	wideRawAccess = 3
	annotations   = 6
	newestModel   = 8
)

var shaderModel = regexp.MustCompile(`-shadermodel(\d+)\.(\d+)`)

// NewShader reads what the module says of its entry point.
func NewShader(c *lower.Context, f *ir.Func) *Shader {
	s := &Shader{Context: c, minor: newestModel, declared: map[string]*ir.Func{}, types: map[string]*ir.Type{}}
	if m := shaderModel.FindStringSubmatch(c.Module.Header().Triple); m != nil {
		if s.minor, _ = strconv.Atoi(m[2]); m[1] != "6" || s.minor > newestModel {
			lower.Refuse("shader model ", m[1], ".", m[2])
		}
	}
	if slices.ContainsFunc(c.Module.Funcs(), func(other *ir.Func) bool { return other != f && !other.IsDecl() && IsEntry(other) }) {
		lower.Refuse("more than one compute shader in a module")
	}
	if len(f.Params()) > 0 || f.Result() != ir.Void {
		lower.Refuse("a compute shader with parameters or a result")
	}
	if c.Module.Global("llvm.global_ctors") != nil {
		lower.Refuse("a global constructor")
	}
	s.readThreads(f)
	s.cbuffers = constantBuffersOf(c.Module)
	header := c.Module.Header()
	header.Named = nil
	c.Module.SetHeader(header)
	return s
}

func (s *Shader) readThreads(f *ir.Func) {
	const mostThreads, mostAlongZ = 1024, 64
	stated, _ := f.CallAttrs().Func.Pair("hlsl.numthreads")
	sizes, total := strings.Split(stated.Value, ","), uint64(1)
	for axis := range min(len(sizes), len(s.threads)) {
		s.threads[axis], _ = strconv.ParseUint(sizes[axis], 10, 16)
		total *= s.threads[axis]
	}
	if len(sizes) != len(s.threads) || total < 1 || total > mostThreads || s.threads[2] > mostAlongZ {
		lower.Refuse(`"hlsl.numthreads"=`, strconv.Quote(stated.Value))
	}
}

// structNamed returns the shader's one struct of that name.
func (s *Shader) structNamed(name string, fields ...*ir.Type) *ir.Type {
	if s.types[name] == nil {
		s.types[name] = ir.NamedStruct(name)
		s.types[name].SetBody(fields, false)
	}
	return s.types[name]
}

// olderNames are those of LLVM 19 and 20.
var olderNames = strings.NewReplacer("handle.fromBinding", "resource.handlefrombinding")

// operation returns an instruction's keyword, or an intrinsic's name without
// "llvm." and its types.
func operation(v *ir.Value) string {
	if v.Op() != ir.OpCall {
		return v.Op().String()
	}
	name, _, _ := strings.Cut(v.Intrinsic(), ".tdx.")
	if strings.HasPrefix(name, "dx.handle") {
		return olderNames.Replace(name)
	}
	return name
}

func number[T int | uint64](n T) *ir.Value { return lower.Int32(n) }

// isScalar reports whether DXIL can hold a t in memory.
func isScalar(t *ir.Type) bool {
	return t.IsFloat() || t == ir.I16 || t == ir.I32 || t == ir.I64
}
