// Package gen generates programs that end, and whose results can be compared.
//
// Programs are safe by construction: divisors, shifts and indices are bounded
// where they are used, loops are counted, memory is initialised, and no value in
// scope is poison. The exception is flags, attributes and metadata, which are set at
// a guess; the caller runs the program on its inputs and weakens those that do not hold. What may
// be poison on purpose is either guarded, or stored as a result and used no further.
package gen

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/intrinsic"
)

// Config says what to generate.
type Config struct {
	Dialect ir.Dialect
	Triple  string
	Layout  *ir.Layout
	GPU     int // the AMDGPU generation to write a kernel or shader for, or zero
	// With both of these, each program is one or the other.
	Kernel, Shader bool
	// Compute asks for a DirectX compute shader, and HLSL for only what that language can say.
	Compute, HLSL bool
	// Arch is the backend's architecture, as a triple starts, or empty for a target that gives IR.
	Arch string
	// Basic says that the target has only the common intrinsics, and Scalable that it has such vectors.
	Basic, Scalable bool
	// Hosted says that it has a C library and atomics of every width. BFloat and X87 say
	// that it computes in bfloat and in x86_fp80.
	Hosted, BFloat, X87 bool
	// CPU says that its code is run on one, and VAArg that it can lower that instruction.
	CPU, VAArg bool
	// Dot says that its GPU has dot products.
	Dot bool
	// Simple says that it has few passes for calls, pointers and loops, so that fewer programs are about those.
	Simple bool
	Prefix string // of every symbol's name
	Size   int    // about how many instructions; zero to choose
	// CrashOnly asks for a program that also uses what cannot be compared.
	CrashOnly bool
	// Avoid, if not nil, says which of the names in [Program.Features] to do without.
	Avoid func(feature string) bool
	// Model, if not nil, asks for a small program of variations on it, some with pieces
	// of Donor, which must be set too. It is not for HLSL, which has few of their types.
	Model, Donor *Model
}

// Program is a generated module.
type Program struct {
	Module *ir.Module
	Entry  *ir.Func
	// Guarded holds the instructions that are meant to give poison now and
	// then, where it does no harm.
	Guarded map[*ir.Value]bool
	// Items is how many work-items a kernel or shader is written for.
	Items int
	// Described has the attributes by which to choose each argument of the entry. They may say more than its own.
	Described []ir.Attrs
	// Promised says that more than flags were guessed.
	Promised bool
	// CrashOnly says that only the compiler's failures count, as the program has no one right result.
	CrashOnly bool
	// Features names, in order, what the program uses and could have done without.
	Features []string
}

// generator holds what a whole program shares.
type generator struct {
	*Choices
	config   Config
	module   *ir.Module
	layout   *ir.Layout
	guarded  map[*ir.Value]bool
	features []string
	palette
	menu       []*feature // each as often as it is likely
	flagOdds   int        // one in how many instructions get poison flags; zero for none
	watchOdds  int        // one in how many statements have their result stored at once; zero for none
	unpackOdds int        // one in how many short vectors are stored lane by lane
	fastMath   bool
	globals    []region
	helpers    []*helper
	unfinished int // helpers that are being written
	nesting    int // of statements
	described  []ir.Attrs
	nodes      map[uint32]*ir.Node
	promised   bool
	nextIndex  int
	items      int
	outLimit   uint64 // of the results of one call
}

// builder holds the state of one function.
type builder struct {
	*generator
	*compute // nil outside a compute shader's entry
	fn       *ir.Func
	block    *ir.Block
	values   []*ir.Value        // in scope
	used     []bool             // by ID
	exact    map[*ir.Value]bool // floats from an input, whose NaNs have no free bits
	most     map[*ir.Value]int  // for small integers with a known upper bound
	regions  []region           // in scope
	out      *ir.Value          // where results are stored; nil in a helper
	outSize  uint64
	item     *ir.Value              // the work-item's number, in a kernel or shader
	texels   *ir.Value              // memory for format loads
	params   []*ir.Value            // the function gets the later ones when it is finished
	attrs    []ir.Attrs             // of the parameters
	makers   []maker                // of a helper's arguments
	hidden   map[*ir.Value]ir.Attrs // what an entry's inputs keep to, but its parameters do not say
	open     bool                   // it may take more parameters
	result   *ir.Type
	leave    func(mark int) // emits a return, which accounts for the values from mark on; nil for a kernel or shader
	buffers  int
	record   *record // of a kernel or shader
	uniform  bool    // new inputs are the same for all work-items
	silent   bool    // no result may be stored here
	budget   int
	depth    int
	repeats  int // how often the current block may run in one call
	work     int // the instructions that one call may run
}

// Generate makes a program.
func Generate(choices *Choices, config Config) Program {
	config.Basic = config.Basic || config.Compute
	g := &generator{Choices: choices, config: config, module: new(ir.Module), guarded: map[*ir.Value]bool{}, nodes: map[uint32]*ir.Node{}, features: make([]string, 0, 32)}
	g.module.SetHeader(ir.Header{Triple: config.Triple, Layout: config.Layout, TypedPointers: config.Dialect.TypedPointers()})
	g.layout = g.module.Layout()
	size := g.between(8, oneOf(choices, 24, 60, 150))
	if config.Model != nil {
		size = variationSize
	}
	if config.Size > 0 {
		size = config.Size
	}
	if g.outLimit = largestOut; config.GPU != 0 {
		g.chooseDispatch()
	} else if config.Compute {
		g.chooseThreads()
	}
	g.choosePalette()
	isWide, isFocused := g.chooseMenu()
	if isFocused && config.Size == 0 {
		size = g.between(2, 24)
	}
	g.chooseOperations()
	g.flagOdds, g.watchOdds, g.unpackOdds = oneOf(choices, 0, 1, 2, 4), oneOf(choices, 0, 2, 0, 5), oneOf(choices, 64, 64, 8, 2)
	if config.GPU != 0 { // whose registers are dwords, so that real code moves lanes in and out of them all the time
		g.unpackOdds = oneOf(choices, 32, 2, 1)
	}
	g.fastMath = config.CrashOnly && !g.oneIn(3) && !g.avoids("fast-math")
	for range g.below(3) * g.below(2) {
		if !config.HLSL && g.uses("global") {
			t, raw := g.memoryType()
			g.addGlobal(t, raw, g.oneIn(3))
		}
	}
	for range min(g.below(4)*g.below(2), size/12) {
		if config.Shader || config.HLSL || g.menu[0] == &sweep || config.Model != nil || !g.uses("call") { // a shader cannot call, and HLSL is inlined
			break
		}
		helperSize := g.between(2, size/4)
		g.addHelper(helperSize, plainBody)
		size -= helperSize
	}
	entry := g.entry
	if config.GPU != 0 {
		entry = g.gpuEntry
	} else if config.Compute {
		entry = g.computeEntry
	}
	p := Program{Module: g.module, Entry: entry(size), Items: g.items, Guarded: g.guarded, CrashOnly: config.CrashOnly}
	if p.Described = g.described; g.described == nil {
		p.Described = slices.Clone(p.Entry.CallAttrs().Params)
	}
	if attrs := p.Entry.CallAttrs(); g.oneIn(2) {
		for i, list := range attrs.Params {
			attrs.Params[i] = list.Without("align", "dereferenceable", "noalias")
		}
	}
	if isWide {
		g.annotate()
	}
	g.module.SetNodes(maps.All(g.nodes))
	p.Promised, p.Features = g.promised, g.usedFeatures()
	return p
}

func (g *generator) newName(kind string) string {
	g.nextIndex++
	return fmt.Sprint(g.config.Prefix, kind, g.nextIndex)
}

func (g *generator) newBuilder(name string, result *ir.Type, params []*ir.Type, size int) *builder {
	return g.newBuilderOf(name, ir.FuncType(result, params, false), size)
}

func (g *generator) newBuilderOf(name string, t *ir.Type, size int) *builder {
	fn := ir.NewFunc(ir.GlobalRef(name, g.module.PointerTo(t, g.layout.ProgramSpace())), t)
	b := &builder{
		generator: g, fn: fn, block: fn.AddBlock(""), exact: map[*ir.Value]bool{}, most: map[*ir.Value]int{},
		params: fn.Params(), result: fn.Result(), budget: size, repeats: 1,
	}
	for i, param := range fn.Params() {
		if param.SetName("a" + strconv.Itoa(i)); !param.Type().IsPointer() {
			b.values = append(b.values, param)
		}
	}
	for _, r := range g.globals {
		r.pointer = b.erased(r.pointer)
		b.regions = append(b.regions, r)
	}
	return b
}

// close fixes the function's type, so that it can be called.
func (b *builder) close() {
	attrs := b.fn.CallAttrs()
	attrs.Params, b.open = b.attrs, false
	b.fn.SetSignature(b.result, b.params)
	b.fn.SetCallAttrs(attrs)
}

func (b *builder) define() {
	b.close()
	b.module.PutFunc(b.fn)
}

func (g *generator) valueTypes(n int) (types []*ir.Type) {
	for range n {
		types = append(types, g.anyType())
	}
	return types
}

func (g *generator) entry(size int) *ir.Func {
	b := g.newBuilder(g.config.Prefix+"f", ir.Void, []*ir.Type{g.bytePointer(0)}, size)
	b.out, b.attrs, b.open, b.hidden = b.params[0], make([]ir.Attrs, 1), true, map[*ir.Value]ir.Attrs{}
	for _, t := range g.valueTypes(g.between(1, 4)) {
		b.newInput(t)
	}
	for range g.below(3) {
		b.addBuffer(g.rawType(), true)
	}
	if g.givesIR() && g.oneIn(12) && g.uses("pointer-result") {
		b.returnPointer()
	} else {
		b.returnValue(g.anyType())
	}
	b.entryBody(size)
	b.leave(0)
	b.attrs[0] = append(describeBuffer(max(b.outSize, 1), outAlign), ir.Attr{Name: "noalias"})
	b.fn.SetCallAttrs(ir.CallAttrs{Func: g.sizeAttrs()})
	b.define()
	for i, param := range b.params {
		g.described = append(g.described, slices.Concat(b.attrs[i], b.hidden[param]))
	}
	return b.fn
}

// sizeAttrs now and then asks for small code, which takes other paths through a compiler.
func (g *generator) sizeAttrs() ir.Attrs {
	if g.oneIn(8) && g.uses(attributes) {
		return ir.Attrs{{Name: "optsize"}, {Name: "minsize"}}[:g.between(1, 2)]
	}
	return nil
}

// entryBody ends by reading the memory that the caller cannot see.
func (b *builder) entryBody(size int) {
	b.statements(size)
	for _, r := range b.regions {
		if !r.readOnly && !r.seen {
			b.load(r)
		}
	}
}

// emit adds an instruction that later statements do not see.
func (b *builder) emit(v *ir.Value) *ir.Value {
	for _, arg := range v.Args() {
		b.use(arg)
	}
	b.budget--
	b.work += b.repeats
	return b.block.Append(v)
}

func (b *builder) use(values ...*ir.Value) {
	for _, v := range values {
		if v.IsLocal() {
			for v.ID() >= len(b.used) {
				b.used = append(b.used, make([]bool, 64)...)
			}
			b.used[v.ID()] = true
		}
	}
}

// isUsed knows that a parameter with no ID yet was added for a use.
func (b *builder) isUsed(v *ir.Value) bool {
	return !v.IsLocal() || v.ID() < len(b.used) && b.used[v.ID()]
}

// offer puts a value in scope.
func (b *builder) offer(v *ir.Value) *ir.Value {
	if !v.IsConst() {
		b.values = append(b.values, v)
	}
	return v
}

// intrinsicCall returns a call of a row of the table, which is in no block yet.
func (b *builder) intrinsicCall(name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	return intrinsic.Named(name).Call(b.module, b.config.Dialect, result, args...)
}

func (b *builder) intrinsic(name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	return b.emit(b.intrinsicCall(name, result, args...))
}

// targetIntrinsic calls one of the target's own, which is overloaded on one type.
func (b *builder) targetIntrinsic(name string, overload, result *ir.Type, args ...*ir.Value) *ir.Value {
	return b.emit(b.module.CallIntrinsic(name, []*ir.Type{overload}, result, args...))
}

// withGuessedFlags gives v some of the poison flags that it can carry, as often as the program likes.
func (b *builder) withGuessedFlags(v *ir.Value) *ir.Value {
	if b.flagOdds > 0 && b.oneIn(b.flagOdds) || b.fastMath {
		b.guessFlags(v)
	}
	return v
}

func (b *builder) guessFlags(v *ir.Value) {
	wanted := ir.Flags(b.below(256)) // the flags of integers and pointers are the lowest
	switch {
	case v.Op() != ir.OpFCmp && !v.Type().Scalar().IsFloat():
	case b.fastMath && b.uses("fast-math"):
		wanted |= oneOf(b.Choices, ir.Fast, ir.Flags(b.below(128))*ir.Reassoc)
	case b.oneIn(3):
		wanted |= oneOf(b.Choices, ir.NNaN, ir.NInf, ir.NNaN|ir.NInf)
	}
	if wanted &= b.config.Dialect.Flags(v.Op()); wanted != 0 && b.uses(flags) {
		v.SetFlags(v.Flags() | wanted)
	}
}
