package gen

// statement adds a few instructions to the current block.
type statement func(*builder)

// features lists every kind of statement with its weight. Each program uses a
// random subset, so that rare combinations are common in some programs.
func features() []feature {
	return []feature{
		{"arithmetic", (*builder).arithmetic, 8}, {"shift", (*builder).shift, 3}, {"division", (*builder).division, 2}, {"chain", (*builder).chain, 2},
		{"comparison", (*builder).comparison, 3}, {"select", (*builder).selection, 3}, {"cast", (*builder).cast, 4}, {"freeze", (*builder).freeze, 1},
		{"int-intrinsic", (*builder).intIntrinsic, 3}, {"overflow-check", (*builder).overflowCheck, 1}, {"idiom", (*builder).idiom, 3},
		{"guarded-poison", (*builder).guardedPoison, 1}, {"repeat", (*builder).repeat, 2},
		{"float-arithmetic", (*builder).floatArithmetic, 3}, {"float-intrinsic", (*builder).floatIntrinsic, 2},
		{"lane-access", (*builder).laneAccess, 2}, {"shuffle", (*builder).shuffle, 2}, {"reduction", (*builder).reduction, 1}, {"aggregate", (*builder).aggregate, 1},
		{"alloca", (*builder).newAlloca, 2}, {"load", (*builder).loadSome, 4}, {"store", (*builder).storeSome, 4}, {"derive-pointer", (*builder).derivePointer, 2},
		{"fill-or-copy", (*builder).fillOrCopy, 2}, {"masked-access", (*builder).maskedAccess, 2}, {"compare-pointers", (*builder).comparePointers, 1},
		{"branch", (*builder).branch, 3}, {"guarded-division", (*builder).guardedDivision, 1}, {"switch", (*builder).multiway, 1}, {"loop", (*builder).loop, 3},
		{"call", (*builder).call, 3},
	}
}

type feature struct {
	name     string
	generate statement
	weight   int
}

func (g *generator) chooseMenu() {
	g.menu = features()[:1]
	sparseness := oneOf(g.Choices, 2, 2, 3, 5)
	all := features()
	if g.config.HLSL {
		all = hlslFeatures()
	}
	for _, f := range append(all, g.gpuFeatures()...) {
		if g.oneIn(sparseness) && !g.avoids(f.name) {
			for range f.weight * g.between(1, 2) {
				g.menu = append(g.menu, f)
			}
		}
	}
}

// statements adds about size instructions.
func (b *builder) statements(size int) {
	for end := b.budget - size; b.budget > end; {
		before, f := b.budget, pick(b.Choices, b.menu)
		if f.generate(b); b.budget == before { // it did not apply here
			b.arithmetic()
		} else {
			b.uses(f.name)
		}
	}
}
