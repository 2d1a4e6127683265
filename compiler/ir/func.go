package ir

import (
	"iter"
	"slices"
)

// Func is a function. One with no blocks is a declaration.
type Func struct {
	Symbol
	params    []*Value
	blocks    []*Block
	data      []FuncData
	useOrders []string
	numValues int32
	numBlocks int32
}

// FuncData is a function's prefix, prologue or personality.
type FuncData struct {
	Keyword string
	Value   *Value
}

// NewFunc returns a declaration at the address ref, made by [GlobalRef].
func NewFunc(ref *Value, t *Type) *Func {
	f := &Func{Symbol: Symbol{kind: GlobalFunc, ref: ref}}
	params := make([]*Value, len(t.fields))
	for i, param := range t.fields {
		params[i] = NewValue(OpParam, param)
		f.adopt(params[i])
	}
	f.params, f.valueType = params, t
	return f
}

func (f *Func) adopt(v *Value) {
	if v.id < 0 {
		v.id = f.numValues
		f.numValues++
	}
}

// Params returns the parameters.
func (f *Func) Params() []*Value { return f.params }

// Result returns the type that the function returns.
func (f *Func) Result() *Type { return f.valueType.elem }

// SetSignature changes the result type and the parameters, which are old ones
// or new values of OpParam. Calls and attributes are the caller's to mend.
func (f *Func) SetSignature(result *Type, params []*Value) {
	paramTypes := make([]*Type, len(params))
	for i, param := range params {
		f.adopt(param)
		paramTypes[i] = param.typ
	}
	f.params, f.valueType = params, FuncType(result, paramTypes, f.valueType.flag)
	if t := f.ref.typ; t.elem != nil {
		f.ref = GlobalRef(f.ref.name, PointerType(f.valueType, t.AddrSpace()))
	}
}

// Data returns the prefix, prologue and personality that the function has.
func (f *Func) Data() []FuncData { return f.data }

// SetData replaces what [Func.Data] returns.
func (f *Func) SetData(data []FuncData) { f.data = data }

// UseOrders returns the uselistorder directives, as written.
func (f *Func) UseOrders() []string { return f.useOrders }

// SetUseOrders replaces the uselistorder directives.
func (f *Func) SetUseOrders(lines []string) { f.useOrders = lines }

// IsDecl reports whether the function has no body.
func (f *Func) IsDecl() bool { return len(f.blocks) == 0 }

// Blocks returns the blocks, the entry first.
func (f *Func) Blocks() []*Block { return f.blocks }

// Entry returns the first block.
func (f *Func) Entry() *Block { return f.blocks[0] }

// SetBlocks chooses and orders the function's blocks. It keeps blocks.
func (f *Func) SetBlocks(blocks []*Block) { f.blocks = blocks }

// NewBlock returns an empty block that is not among [Func.Blocks] yet.
func (f *Func) NewBlock(name string) *Block {
	f.numBlocks++
	return &Block{fn: f, id: f.numBlocks - 1, name: name}
}

// AddBlock appends a new, empty block.
func (f *Func) AddBlock(name string) *Block {
	b := f.NewBlock(name)
	f.blocks = append(f.blocks, b)
	return b
}

// NumValues bounds the IDs of the function's values.
func (f *Func) NumValues() int { return int(f.numValues) }

// NumBlocks bounds the IDs of the function's blocks.
func (f *Func) NumBlocks() int { return int(f.numBlocks) }

// Instrs yields every instruction and debug record, in order.
func (f *Func) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, b := range f.blocks {
			for _, v := range b.instrs {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// MapOperands applies [Value.MapOperands] to every instruction.
func (f *Func) MapOperands(fn func(*Value) *Value) {
	for v := range f.Instrs() {
		v.MapOperands(fn)
	}
}

// Clone returns a copy whose values and blocks have the same IDs. It omits
// use-list orders, which any edit would make invalid.
func (f *Func) Clone() *Func {
	c := *f
	c.useOrders = nil
	values, blocks := make([]*Value, f.numValues), make([]*Block, f.numBlocks)
	numValues, numArgs := len(f.params), 0
	for v := range f.Instrs() {
		numValues, numArgs = numValues+1, numArgs+len(v.args)
	}
	slab, refs := make([]Value, 0, numValues), make([]*Value, 0, numValues+numArgs)
	carve := func(list []*Value) []*Value {
		refs = append(refs, list...)
		return slices.Clip(refs[len(refs)-len(list):])
	}
	copyAll := func(list []*Value, into *Block) []*Value {
		list = carve(list)
		for i, v := range list {
			slab = append(slab, *v)
			list[i] = &slab[len(slab)-1]
			list[i].block, list[i].args, values[v.id] = into, carve(v.args), list[i]
		}
		return list
	}
	c.params, c.blocks = copyAll(f.params, nil), make([]*Block, len(f.blocks))
	for i, b := range f.blocks {
		copied := &Block{fn: &c, id: b.id, name: b.name}
		copied.instrs, c.blocks[i], blocks[b.id] = copyAll(b.instrs, copied), copied, copied
	}
	for v := range c.Instrs() {
		v.MapOperands(func(arg *Value) *Value {
			if arg.id >= 0 {
				return values[arg.id]
			}
			return arg
		})
		v.blocks, _ = mapSlice(slices.Clip(v.blocks), func(b *Block) *Block { return blocks[b.id] })
	}
	return &c
}
