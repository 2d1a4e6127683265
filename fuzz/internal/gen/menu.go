package gen

// statement adds a few instructions to the current block, or none if it does not apply there.
type statement func(*builder)

// feature is a kind of statement.
type feature struct {
	name     string
	generate statement
	weight   int
	needs    string // a trait, or nothing
}

var (
	intIntrinsic   = single("smin sadd.sat sshl.sat fshl ctpop abs scmp")
	floatIntrinsic = single("minnum copysign fneg sqrt fma ldexp is.fpclass")
)

// features lists every kind of statement with its weight. Each program uses a
// random subset, so that rare combinations are common in some programs.
func features() []feature {
	return []feature{
		{"shift", single("shl"), 3, ""}, {"division", single("udiv"), 2, ""}, {"chain", (*builder).chain, 2, ""},
		{"comparison", (*builder).comparison, 2, ""}, {"select", (*builder).selection, 3, ""}, {"cast", (*builder).cast, 3, ""},
		{"freeze", single("freeze"), 1, ""}, {"repeat", (*builder).repeat, 2, ""},
		{"int-intrinsic", intIntrinsic, 2, intrinsics}, {"overflow-check", single("sadd.with.overflow"), 1, intrinsics},
		{"float-arithmetic", (*builder).floatArithmetic, 3, floats}, {"float-intrinsic", floatIntrinsic, 2, floats},
		sweep, {"tree", (*builder).tree, 6, ""},

		{"min-max", shapeOf(minMaxShapes), 1, ""}, {"saturation", shapeOf(saturationShapes), 1, ""}, {"rotate", shapeOf(rotateShapes), 1, ""},
		{"bit-field", shapeOf(bitFieldShapes), 2, ""}, {"packing", shapeOf(packingShapes), 1, ""}, {"algebra", shapeOf(algebraShapes), 2, ""},
		{"range-check", shapeOf(comparisonShapes), 2, ""}, {"float-shape", shapeOf(floatShapes), 3, floats}, {"vector-shape", shapeOf(vectorShapes), 2, vectors},

		{"guarded-poison", (*builder).guardedPoison, 2, flags}, {"frozen-poison", (*builder).frozenPoison, 1, flags},
		{"poison-lane", (*builder).poisonLanes, 1, vectors},

		{"lane-access", (*builder).laneAccess, 2, vectors}, {"shuffle", (*builder).shuffle, 2, vectors}, {"reshape", (*builder).reshape, 1, vectors},
		{"reduction", single("vector.reduce.add"), 1, vectors}, {"aggregate", (*builder).aggregate, 1, ""},

		{"alloca", (*builder).newAlloca, 2, ""}, {"load", (*builder).loadSome, 4, ""}, {"store", (*builder).storeSome, 4, ""},
		{"derived-pointer", (*builder).derivePointer, 2, ""}, {"compared-pointers", (*builder).comparePointers, 1, ""},
		{"fill-or-copy", (*builder).fillOrCopy, 2, intrinsics}, {"masked-access", (*builder).maskedAccess, 2, vectors},
		{"scattered-access", (*builder).scatteredAccess, 1, vectors}, {"lifetime", (*builder).lifetime, 1, intrinsics},
		{"unrolled", (*builder).unrolled, 1, ""}, {"pieces", (*builder).pieces, 1, ""},

		{"branch", (*builder).branch, 3, ""}, {"implication", (*builder).implication, 1, ""}, {"guarded-division", (*builder).guardedDivision, 1, ""},
		{"switch", (*builder).multiway, 1, ""}, {"call", (*builder).call, 3, ""},
		{"loop", (*builder).anyLoop, 3, ""}, {"array-loop", (*builder).arrayLoop, 2, ""}, {"recurrence", (*builder).recurrence, 1, ""},
		{"bit-loop", (*builder).bitLoop, 1, ""}, {"irreducible", (*builder).tangle, 1, ""},
	}
}

// flatFeatures need a machine on which pointers are plain data.
func flatFeatures() []feature {
	return []feature{
		{"revisit", (*builder).revisitSome, 4, ""}, {"stored-pointer", (*builder).storedPointer, 2, ""}, {"list", (*builder).linkedList, 1, ""},
		{"same-place", (*builder).samePlace, 1, ""}, {"setting", (*builder).setting, 1, ""}, {"look-up", (*builder).lookUp, 1, ""},
		{"growing-stack", (*builder).growingStack, 1, intrinsics},

		{"helper", (*builder).callNew, 4, ""}, {"recursion", (*builder).recursion, 2, ""}, {"twin-function", (*builder).callTwins, 1, ""},
		{"indirect-call", (*builder).callIndirectly, 2, ""}, {"early-return", (*builder).earlyReturn, 1, ""},
		{"tested-argument", (*builder).callWithTested, 1, ""}, {"accessor", (*builder).accessor, 1, ""},

		{"guarded-access", (*builder).guardedAccess, 3, ""}, {"guarded-operation", (*builder).guardedOperation, 3, ""},
		{"dead-path", (*builder).deadPath, 2, ""}, {"twin-arms", (*builder).twinArms, 3, ""}, {"unset", (*builder).unset, 1, ""},
		{"assumption", (*builder).assumption, 2, intrinsics}, {"related-tests", (*builder).relatedTests, 4, ""}, {"ladder", (*builder).ladder, 1, ""},
		{"rebranch", (*builder).rebranch, 2, ""}, {"equal-members", (*builder).equalMembers, 1, ""},

		{"mapping-loop", loopOf("map map interleave previous conditional indexed induction"), 3, ""}, {"folding-loop", loopOf("fold fold find exit"), 2, ""},
		{"moving-loop", loopOf("fill copy dependence"), 2, ""}, {"invariant-loop", loopOf("accumulator invariant invariant-test induction giving-up"), 2, ""},
		{"branching-loop", loopOf("counter-test exit states anything"), 2, ""}, {"loop-nest", (*builder).loopNest, 2, ""},
		{"adjacent-loops", (*builder).adjacentLoops, 1, ""},
	}
}

// hostedFeatures need a C library, and atomics of every width.
func hostedFeatures() []feature {
	return []feature{
		{"library", (*builder).useLibrary, 4, ""}, {"library-sweep", (*builder).sweepLibrary, 4, ""}, {"scan", (*builder).scan, 1, ""}, {"heap", (*builder).heap, 2, ""}, {"atomic", (*builder).atomic, 1, ""},
	}
}

// irFeatures can be compared only where the output is interpreted.
func irFeatures() []feature {
	return []feature{
		{"unknown-call", (*builder).callUnknown, 4, ""}, {"escape", (*builder).escape, 1, ""}, {"exception", (*builder).try, 2, ""},
		{"failure", (*builder).failure, 1, ""}, {"expectation", (*builder).expectation, 1, intrinsics}, {"marked-pointer", (*builder).markedPointer, 1, intrinsics},
		{"unchanging", (*builder).unchanging, 1, ""}, {"speculation", (*builder).speculation, 1, intrinsics}, {"matrix", (*builder).matrix, 1, vectors},
		{"predicated", (*builder).predicated, 1, vectors}, {"rearrangement", (*builder).rearrangement, 1, vectors},
		{"libm", (*builder).libraryMaths, 2, floats}, {"scalable", (*builder).scalable, 2, intrinsics},
		{"constructor", (*builder).constructed, 1, ""}, {"alias", (*builder).aliased, 1, ""},
	}
}

// arithmetic is what every program may do.
var arithmetic = feature{generate: (*builder).arithmetic, weight: 4}

var sweep = feature{"sweep", (*builder).sweep, 3, ""}

// onlySweeps is likelier for a real backend, which gets through a tenth as many programs as an optimiser.
func (g *generator) onlySweeps() bool {
	odds := 6
	if g.config.GPU != 0 && !g.config.Basic {
		odds = 3
	}
	return g.oneIn(odds) && !g.config.HLSL && !g.config.CrashOnly && !g.avoids(sweep.name)
}

var allFeatures, flatList, hostedList, irList, cpuList []feature

// init breaks the cycle between the lists and the statements that nest others.
func init() {
	allFeatures, flatList, hostedList, irList, cpuList = features(), flatFeatures(), hostedFeatures(), irFeatures(), cpuFeatures()
	callFeature.generate = (*builder).call
}

// widerLists returns the features beyond computation that the target has.
func (g *generator) widerLists() [][]feature {
	lists := [][]feature{flatList}
	if g.config.Hosted {
		lists = append(lists, hostedList)
	}
	if g.givesIR() {
		lists = append(lists, irList)
	}
	return lists
}

// chooseMenu reports whether the program draws on the wider lists, and whether it is about just a few features.
func (g *generator) chooseMenu() (isWide, isFocused bool) {
	if g.config.Model != nil {
		g.menu = []*feature{&variation}
		return false, false
	}
	if g.onlySweeps() {
		g.menu = []*feature{&sweep}
		return false, false
	}
	g.menu = append(make([]*feature, 0, 128), &arithmetic)
	sparseness, common := oneOf(g.Choices, 2, 3, 4, 8), allFeatures
	if g.config.HLSL {
		sparseness, common = 2, hlslFeatures()
	}
	lists := [][]feature{{arithmetic}, common, g.gpuFeatures(), g.workgroupFeatures()}
	if g.config.CPU {
		lists = append(lists, cpuList)
	}
	if g.config.CrashOnly {
		lists = append(lists, crashOnlyFeatures(), crashOnlyFeatures())
	}
	if isWide = g.isFlat() && g.oneIn(3) == g.config.Simple; isWide {
		isFocused = g.oneIn(2)
		for _, list := range g.widerLists() {
			g.drawFeatures(list, oneOf(g.Choices, 4, 8, 12), 3)
		}
		if sparseness *= 2; isFocused {
			sparseness = 24
		}
	}
	for _, list := range lists {
		g.drawFeatures(list, sparseness, 1)
	}
	return isWide, isFocused
}

func (g *generator) drawFeatures(list []feature, sparseness, emphasis int) {
	for i := range list {
		if f := &list[i]; g.oneIn(sparseness) && !g.avoids(f.name) && !g.avoids(f.needs) {
			for range f.weight * g.between(1, 2) * emphasis {
				g.menu = append(g.menu, f)
			}
		}
	}
}

// deepestNesting and mostOverdrawn end a program whose menu has little but statements that nest others.
const deepestNesting, mostOverdrawn = 12, 200

// statements adds about size instructions.
func (b *builder) statements(size int) {
	b.nesting++
	defer func() { b.nesting-- }()
	for end := b.budget - size; b.budget > end; {
		before, f := b.budget, pick(b.Choices, b.menu)
		if b.nesting > deepestNesting || b.budget < -mostOverdrawn {
			f = &arithmetic
		}
		b.uniform = b.record != nil && b.oneIn(4)
		if f.generate(b); b.budget == before {
			b.arithmetic()
		} else if f.name != "" {
			b.uses(f.name)
		}
		if last := b.values[len(b.values)-1]; b.watchOdds > 0 && !b.isUsed(last) && last.Op().IsInstruction() && b.observable() && b.oneIn(b.watchOdds) {
			b.observe(last) // as what is made of it may hide a mistake
		}
	}
}
