package ir

import "slices"

// CFG is a snapshot of a function's control flow and dominator tree.
type CFG struct {
	order []*Block
	nodes []cfgNode
}

type cfgNode struct {
	preds       []*Block
	children    []*Block
	idom        *Block
	edges       int32
	preorder    int32 // its number as a vertex; zero if unreachable
	first, last int32 // the span of the node's subtree in a preorder walk
}

// NewCFG analyses a function that has a body.
func NewCFG(f *Func) *CFG {
	g := &CFG{nodes: make([]cfgNode, f.numBlocks)}
	vertices := make([]vertex, 1, 1+len(f.blocks))
	g.order = f.depthFirst(func(b, parent *Block) {
		n := int32(len(vertices))
		vertices = append(vertices, vertex{block: b, parent: g.nodes[parent.id].preorder, semi: n, best: n})
		g.nodes[b.id].preorder = n
	})
	g.findPreds(f)
	g.findDominators(vertices)
	g.numberTree()
	return g
}

// findPreds cuts all the lists from one array.
func (g *CFG) findPreds(f *Func) {
	edges := 0
	for _, b := range f.blocks {
		for _, succ := range b.Succs() {
			g.nodes[succ.id].edges++
			edges++
		}
	}
	all := make([]*Block, edges)
	for i := range g.nodes {
		n := &g.nodes[i]
		n.preds, all = all[:0:n.edges], all[n.edges:]
	}
	for _, b := range f.blocks {
		for _, succ := range b.Succs() {
			g.nodes[succ.id].preds = append(g.nodes[succ.id].preds, b)
		}
	}
}

// numberTree needs no recursion, as order puts each block after its dominator.
func (g *CFG) numberTree() {
	size := make([]int32, len(g.nodes))
	for _, b := range slices.Backward(g.order) {
		size[b.id]++
		if idom := g.nodes[b.id].idom; idom != nil {
			size[idom.id] += size[b.id]
		}
	}
	for _, b := range g.order[1:] {
		n := &g.nodes[b.id]
		parent := &g.nodes[n.idom.id]
		parent.children = append(parent.children, b)
		n.first, n.last = parent.last+1, parent.last+1
		parent.last += size[b.id]
	}
}

// Order returns the reachable blocks in reverse postorder.
func (g *CFG) Order() []*Block { return g.order }

// Preds returns a block's predecessors, once for each edge.
func (g *CFG) Preds(b *Block) []*Block { return g.nodes[b.id].preds }

// Reachable reports whether a path leads from the entry to b.
func (g *CFG) Reachable(b *Block) bool { return g.nodes[b.id].preorder > 0 }

// Idom returns a block's immediate dominator, or nil.
func (g *CFG) Idom(b *Block) *Block { return g.nodes[b.id].idom }

// Children returns the blocks whose immediate dominator is b.
func (g *CFG) Children(b *Block) []*Block { return g.nodes[b.id].children }

// Dominates reports whether every path from the entry to b passes a.
func (g *CFG) Dominates(a, b *Block) bool {
	x, y := &g.nodes[a.id], &g.nodes[b.id]
	return y.preorder == 0 || x.preorder > 0 && x.first <= y.first && y.first <= x.last
}

// ReversePostorder returns the reachable blocks, each after its dominators.
func (f *Func) ReversePostorder() []*Block { return f.depthFirst(func(_, _ *Block) {}) }

// depthFirst returns the reverse postorder. It meets each block from its parent,
// and the entry from itself.
func (f *Func) depthFirst(meet func(b, parent *Block)) []*Block {
	type visit struct {
		block *Block
		left  []*Block
	}
	seen := make([]bool, f.numBlocks)
	order := make([]*Block, 0, len(f.blocks))
	stack := append(make([]visit, 0, 16), visit{f.Entry(), f.Entry().Succs()})
	seen[f.Entry().id] = true
	meet(f.Entry(), f.Entry())
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if len(top.left) == 0 {
			order, stack = append(order, top.block), stack[:len(stack)-1]
			continue
		}
		next := top.left[len(top.left)-1]
		top.left = top.left[:len(top.left)-1]
		if !seen[next.id] {
			seen[next.id] = true
			meet(next, top.block)
			stack = append(stack, visit{next, next.Succs()})
		}
	}
	slices.Reverse(order)
	return order
}

// RemoveUnreachable deletes the blocks that no path reaches, with their phi
// entries, and reports whether there were any.
func (f *Func) RemoveUnreachable() bool {
	order := f.ReversePostorder()
	if len(order) == len(f.blocks) {
		return false
	}
	live := make([]bool, f.numBlocks)
	for _, b := range order {
		live[b.id] = true
	}
	dead := func(b *Block) bool { return !live[b.id] }
	f.blocks = slices.DeleteFunc(f.blocks, dead)
	for v := range f.Instrs() {
		if v.op == OpPhi {
			v.removeIncoming(dead)
		}
		// Debug records may name values that do not dominate them.
		v.MapOperands(func(arg *Value) *Value {
			if arg.block != nil && dead(arg.block) {
				return Undef(arg.typ)
			}
			return arg
		})
	}
	return true
}
