package ir

import "slices"

// Block is a basic block.
type Block struct {
	fn     *Func
	id     int32
	name   string
	instrs []*Value
}

// Func returns the function that made the block.
func (b *Block) Func() *Func { return b.fn }

// ID returns a number below [Func.NumBlocks] that is unique in the function
// and the same in its clones.
func (b *Block) ID() int { return int(b.id) }

// Name returns the label.
func (b *Block) Name() string { return b.name }

// SetName changes the label.
func (b *Block) SetName(name string) { b.name = name }

// Instrs returns the instructions and debug records.
func (b *Block) Instrs() []*Value { return b.instrs }

// SetInstrs replaces the contents by instructions that are new or of the same
// function. It keeps instrs.
func (b *Block) SetInstrs(instrs []*Value) {
	b.own(instrs...)
	b.instrs = instrs
}

func (b *Block) own(instrs ...*Value) {
	for _, v := range instrs {
		b.fn.adopt(v)
		v.block = b
	}
}

// Append adds an instruction at the end, and returns it.
func (b *Block) Append(v *Value) *Value {
	b.own(v)
	b.instrs = append(b.instrs, v)
	return v
}

// Insert adds instructions before position i.
func (b *Block) Insert(i int, instrs ...*Value) {
	b.own(instrs...)
	b.instrs = slices.Insert(b.instrs, i, instrs...)
}

// RemoveIf takes out the instructions for which gone is true.
func (b *Block) RemoveIf(gone func(*Value) bool) { b.instrs = slices.DeleteFunc(b.instrs, gone) }

// Terminator returns the last instruction, or nil if it is no terminator.
func (b *Block) Terminator() *Value {
	if n := len(b.instrs); n > 0 && b.instrs[n-1].op.IsTerminator() {
		return b.instrs[n-1]
	}
	return nil
}

// Succs returns the successors, once for each edge.
func (b *Block) Succs() []*Block {
	if last := b.Terminator(); last != nil {
		return last.blocks
	}
	return nil
}

// Phis returns the phis at the top of the block.
func (b *Block) Phis() []*Value {
	n := 0
	for n < len(b.instrs) && b.instrs[n].op == OpPhi {
		n++
	}
	return b.instrs[:n]
}

// SetTerminator replaces the terminator, and drops the phi entries of the
// edges that go with it. Entries for new edges are the caller's to add.
func (b *Block) SetTerminator(v *Value) {
	old := b.Succs()
	b.own(v)
	b.instrs[len(b.instrs)-1] = v
	edges := make(map[*Block]int, len(old))
	for _, succ := range old {
		edges[succ] = 0
	}
	for _, succ := range v.blocks {
		edges[succ]++
	}
	for succ, keep := range edges {
		for _, phi := range succ.Phis() {
			left := keep
			phi.removeIncoming(func(pred *Block) bool {
				if pred == b {
					left--
				}
				return pred == b && left < 0
			})
		}
	}
}

// RenamePred makes the block's phis take from now what they took from old.
func (b *Block) RenamePred(old, now *Block) {
	for _, phi := range b.Phis() {
		for i, pred := range phi.blocks {
			if pred == old {
				phi.blocks[i] = now
			}
		}
	}
}

func (v *Value) removeIncoming(gone func(*Block) bool) {
	n := 0
	for i, pred := range v.blocks {
		if !gone(pred) {
			v.args[n], v.blocks[n] = v.args[i], pred
			n++
		}
	}
	v.args, v.blocks = v.args[:n], v.blocks[:n]
}
