package ir

// vertex is a reachable block, known by its place in a depth-first preorder, from one.
type vertex struct {
	block  *Block
	parent int32
	semi   int32
	idom   int32
	// The vertices that are done form a forest, whose paths are compressed. Of the
	// path that ancestor skips, best has the least semidominator.
	ancestor, best int32
	// waiting heads the list, linked by next, of the vertices whose semidominator this is.
	waiting, next int32
}

// findDominators follows Lengauer and Tarjan. Iterating to a fixed point is shorter,
// but quadratic on a deep nest of loops or many branches to one exit.
func (g *CFG) findDominators(all []vertex) {
	path := make([]int32, 0, 16)
	eval := func(v int32) int32 {
		for u := v; all[all[u].ancestor].ancestor != 0; u = all[u].ancestor {
			path = append(path, u)
		}
		for ; len(path) > 0; path = path[:len(path)-1] {
			u := &all[path[len(path)-1]]
			above := &all[u.ancestor]
			if u.ancestor = above.ancestor; all[above.best].semi < all[u.best].semi {
				u.best = above.best
			}
		}
		return all[v].best
	}
	for i := int32(len(all) - 1); i > 1; i-- {
		w := &all[i]
		for _, pred := range g.nodes[w.block.id].preds {
			if v := g.nodes[pred.id].preorder; v != 0 {
				w.semi = min(w.semi, all[eval(v)].semi)
			}
		}
		w.ancestor, w.next, all[w.semi].waiting = w.parent, all[w.semi].waiting, i
		for v := all[w.parent].waiting; v != 0; v = all[v].next {
			if all[v].idom = eval(v); all[all[v].idom].semi == all[v].semi {
				all[v].idom = w.parent
			}
		}
		all[w.parent].waiting = 0
	}
	for i := 2; i < len(all); i++ {
		w := &all[i]
		if w.idom != w.semi {
			w.idom = all[w.idom].idom
		}
		g.nodes[w.block.id].idom = all[w.idom].block
	}
}
