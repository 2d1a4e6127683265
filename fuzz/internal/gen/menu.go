package gen

// statement adds a few instructions to the current block.
type statement func(*builder)

// features lists every kind of statement with its weight. Each program uses a
// random subset, so that rare combinations are common in some programs.
func features() []feature {
	return []feature{
		{(*builder).arithmetic, 8}, {(*builder).shift, 3}, {(*builder).division, 2}, {(*builder).chain, 2},
		{(*builder).comparison, 3}, {(*builder).selection, 3}, {(*builder).cast, 4}, {(*builder).freeze, 1},
		{(*builder).intIntrinsic, 3}, {(*builder).overflowCheck, 1}, {(*builder).idiom, 3},
		{(*builder).guardedPoison, 1}, {(*builder).repeat, 2},
		{(*builder).floatArithmetic, 3}, {(*builder).floatIntrinsic, 2},
		{(*builder).laneAccess, 2}, {(*builder).shuffle, 2}, {(*builder).reduction, 1}, {(*builder).aggregate, 1},
		{(*builder).newAlloca, 2}, {(*builder).loadSome, 4}, {(*builder).storeSome, 4}, {(*builder).derivePointer, 2},
		{(*builder).fillOrCopy, 2}, {(*builder).maskedAccess, 2}, {(*builder).comparePointers, 1},
		{(*builder).branch, 3}, {(*builder).guardedDivision, 1}, {(*builder).multiway, 1}, {(*builder).loop, 3},
		{(*builder).call, 3},
	}
}

type feature struct {
	generate statement
	weight   int
}

func (g *generator) chooseMenu() {
	g.menu = []statement{(*builder).arithmetic}
	sparseness := oneOf(g.Choices, 2, 2, 3, 5)
	all := features()
	if g.config.HLSL {
		all = hlslFeatures()
	}
	for _, f := range append(all, g.gpuFeatures()...) {
		if g.oneIn(sparseness) {
			for range f.weight * g.between(1, 2) {
				g.menu = append(g.menu, f.generate)
			}
		}
	}
}

// statements adds about size instructions.
func (b *builder) statements(size int) {
	for end := b.budget - size; b.budget > end; {
		before := b.budget
		if pick(b.Choices, b.menu)(b); b.budget == before { // it did not apply here
			b.arithmetic()
		}
	}
}
