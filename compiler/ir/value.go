package ir

import (
	"math/big"
	"math/bits"
)

// Value is an instruction, a parameter, a constant or metadata as an operand.
// Setters are for instructions and parameters, and for finishing a constant
// that nothing uses yet.
type Value struct {
	op       Op
	pred     Pred
	logAlign uint8 // one more than the logarithm; zero if not stated
	constant bool
	flags    Flags
	id       int32
	pos      Pos
	bits     uint64
	typ      *Type
	elem     *Type
	block    *Block
	rare     *rare
	name     string
	args     []*Value
	blocks   []*Block
	attached Metas
}

// rare holds what few values have. Copies of a value share it, so it is
// replaced and never changed.
type rare struct {
	text     string
	wide     *big.Int
	indices  []int
	keywords Attrs
	call     CallAttrs
	bundles  []Bundle
	meta     *Meta
}

var noRare rare

func (v *Value) read() *rare {
	if v.rare == nil {
		return &noRare
	}
	return v.rare
}

func (v *Value) write() *rare {
	r := *v.read()
	v.rare = &r
	return v.rare
}

// NewValue returns an instruction or parameter that is in no function yet, or
// a wrapper of operands as metadata. It keeps args.
func NewValue(op Op, t *Type, args ...*Value) *Value {
	return &Value{op: op, typ: t, args: args, id: -1}
}

// MetaOperand returns metadata as an operand of a call or debug record.
func MetaOperand(m Meta) *Value {
	v := &Value{op: OpMeta, typ: Metadata, id: -1}
	if m == RefMeta(m.ref) { // most are, and so need nothing rare
		v.bits = uint64(m.ref)
	} else {
		v.rare = &rare{meta: new(m)}
	}
	return v
}

// Op returns the operation.
func (v *Value) Op() Op { return v.op }

// SetOp changes the operation, and drops the flags that the new one lacks.
func (v *Value) SetOp(op Op) { v.op, v.flags = op, v.flags&op.Flags() }

// Type returns the type of the result.
func (v *Value) Type() *Type { return v.typ }

// SetType changes the type of the result.
func (v *Value) SetType(t *Type) { v.typ = t }

// ID returns a number below [Func.NumValues] that is unique in the function
// and the same in its clones. It is negative unless [Value.IsLocal].
func (v *Value) ID() int { return int(v.id) }

// IsLocal reports whether v is an instruction or parameter of some function.
func (v *Value) IsLocal() bool { return v.id >= 0 }

// IsConst reports whether v is a constant or a constant expression.
func (v *Value) IsConst() bool { return v.constant }

// Block returns the block that holds an instruction, or nil.
func (v *Value) Block() *Block { return v.block }

// Name returns the name without its sigil. Local names must be unique.
func (v *Value) Name() string { return v.name }

// SetName changes the name.
func (v *Value) SetName(name string) { v.name = name }

// Pos returns where the value was read.
func (v *Value) Pos() Pos { return v.pos }

// SetPos records where the value was read.
func (v *Value) SetPos(pos Pos) { v.pos = pos }

// Args returns the operands, in the order that [Op] documents.
func (v *Value) Args() []*Value { return v.args }

// Arg returns operand i.
func (v *Value) Arg(i int) *Value { return v.args[i] }

// SetArg changes operand i.
func (v *Value) SetArg(i int, arg *Value) { v.args[i] = arg }

// SetArgs replaces the operands. It keeps args.
func (v *Value) SetArgs(args ...*Value) { v.args = args }

// Blocks returns a terminator's successors or a phi's predecessors.
func (v *Value) Blocks() []*Block { return v.blocks }

// SetBlock changes block operand i.
func (v *Value) SetBlock(i int, b *Block) { v.blocks[i] = b }

// SetBlocks replaces the block operands. It keeps blocks.
func (v *Value) SetBlocks(blocks ...*Block) { v.blocks = blocks }

// AddIncoming adds an entry to a phi, or a case to a switch.
func (v *Value) AddIncoming(arg *Value, b *Block) {
	v.args, v.blocks = append(v.args, arg), append(v.blocks, b)
}

// Incoming returns a phi's value on the edge from pred, or nil.
func (v *Value) Incoming(pred *Block) *Value {
	for i, b := range v.blocks {
		if b == pred {
			return v.args[i]
		}
	}
	return nil
}

// Flags returns the flags.
func (v *Value) Flags() Flags { return v.flags }

// SetFlags replaces the flags.
func (v *Value) SetFlags(flags Flags) { v.flags = flags }

// Pred returns a comparison's predicate.
func (v *Value) Pred() Pred { return v.pred }

// SetPred changes a comparison's predicate.
func (v *Value) SetPred(pred Pred) { v.pred = pred }

// Align returns the stated alignment in bytes, or zero.
func (v *Value) Align() uint64 { return uint64(1) << v.logAlign >> 1 }

// SetAlign states an alignment, which is a power of two, or zero for none.
func (v *Value) SetAlign(align uint64) { v.logAlign = uint8(bits.Len64(align)) }

// ElemType returns the type that an alloca allocates or a GEP steps over, or
// a call's function type.
func (v *Value) ElemType() *Type { return v.elem }

// SetElemType changes the type that [Value.ElemType] returns.
func (v *Value) SetElemType(t *Type) { v.elem = t }

// Indices returns the path of an extractvalue or insertvalue.
func (v *Value) Indices() []int { return v.read().indices }

// SetIndices changes the path of an extractvalue or insertvalue.
func (v *Value) SetIndices(path ...int) { v.write().indices = path }

// Text returns the string that [Op] documents, or a blockaddress's label.
func (v *Value) Text() string { return v.read().text }

// SetText changes the string that [Value.Text] returns.
func (v *Value) SetText(text string) { v.write().text = text }

// Keywords returns an atomic's scope and orderings, inline assembly's options
// or a constant GEP's inrange.
func (v *Value) Keywords() Attrs { return v.read().keywords }

// SetKeywords replaces what [Value.Keywords] returns.
func (v *Value) SetKeywords(words Attrs) { v.write().keywords = words }

// Meta returns the metadata of an OpMeta operand, or null.
func (v *Value) Meta() Meta {
	if m := v.read().meta; m != nil {
		return *m
	}
	if v.op == OpMeta {
		return RefMeta(uint32(v.bits))
	}
	return Meta{}
}

// Attachments returns the attached metadata, labelled by kind.
func (v *Value) Attachments() Metas { return v.attached }

// SetAttachments replaces the attached metadata.
func (v *Value) SetAttachments(list Metas) { v.attached = list }

// CallAttrs returns a call's convention and attributes.
func (v *Value) CallAttrs() CallAttrs { return v.read().call }

// SetCallAttrs replaces a call's convention and attributes.
func (v *Value) SetCallAttrs(attrs CallAttrs) { v.write().call = attrs }

// Bundles returns a call's operand bundles.
func (v *Value) Bundles() []Bundle { return v.read().bundles }

// SetBundles says how a call's last operands are grouped into bundles.
func (v *Value) SetBundles(bundles []Bundle) { v.write().bundles = bundles }

// CallArgs returns a call's arguments, without the callee and the bundles.
func (v *Value) CallArgs() []*Value {
	end := len(v.args)
	for _, b := range v.Bundles() {
		end -= b.Len
	}
	return v.args[1:end]
}

// Callee returns the name of the global that v calls directly, or "".
func (v *Value) Callee() string {
	if v.op.IsCall() && v.args[0].op == OpGlobal {
		return v.args[0].name
	}
	return ""
}

// HasEffects reports whether an instruction may matter although its result is
// unused. It takes every call to do so.
func (v *Value) HasEffects() bool {
	return ops[v.op].traits&effectful != 0 || v.flags.Has(Volatile|Atomic)
}

// Copy returns an unnamed copy of an instruction that is in no block.
func (v *Value) Copy() *Value {
	c := *v
	c.id, c.block, c.name = -1, nil, ""
	c.args = append([]*Value(nil), v.args...)
	c.blocks = append([]*Block(nil), v.blocks...)
	return &c
}

// MapOperands replaces each operand of an instruction by fn of it. An operand
// wrapped as metadata is mapped inside its wrapper.
func (v *Value) MapOperands(fn func(*Value) *Value) {
	for i, arg := range v.args {
		if arg.op == OpMetaValue || arg.op == OpArgList {
			v.args[i] = arg.withMappedArgs(fn)
		} else if mapped := fn(arg); mapped != arg {
			v.args[i] = mapped
		}
	}
}

func (v *Value) withMappedArgs(fn func(*Value) *Value) *Value {
	args, changed := mapSlice(v.args, fn)
	if !changed {
		return v
	}
	c := *v
	c.args = args
	return &c
}
