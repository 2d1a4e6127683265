package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// A feature is something that a program can do without: a kind of statement, an
// operation that no glue needs, or one of these traits.
const (
	vectors      = "vector"
	oddLanes     = "odd-lanes" // one, or no power of two
	floats       = "float"
	halves       = "half"
	oddInts      = "odd-int" // not 1, 8, 16, 32, 64 or 128 bits
	wideInts     = "wide-int"
	intrinsics   = "intrinsic"
	flags        = "flags"
	attributes   = "attributes"
	storedPoison = "stored-poison" // a result may be poison
)

func (g *generator) avoids(feature string) bool {
	return g.config.Avoid != nil && feature != "" && g.config.Avoid(feature)
}

// uses reports whether a feature is allowed, and if so records it.
func (g *generator) uses(feature string) bool {
	if g.avoids(feature) {
		return false
	}
	g.note(feature)
	return true
}

func (g *generator) note(feature string) {
	if !slices.Contains(g.features, feature) {
		g.features = append(g.features, feature)
	}
}

// mayCall reports whether an intrinsic is allowed. Its use is read off the module.
func (g *generator) mayCall(name string) bool {
	return g.config.Avoid == nil || !g.avoids(intrinsics) && !g.avoids("llvm."+name)
}

// traitsOf yields the traits of a scalar or vector type.
func traitsOf(t *ir.Type, yield func(string)) {
	n, lane := t.Len(), t.Scalar()
	for _, trait := range [...]struct {
		name string
		has  bool
	}{
		{vectors, t.IsVector()}, {oddLanes, t.IsVector() && (n == 1 || !isPowerOfTwo(n))},
		{floats, lane.IsFloat()}, {halves, lane == ir.Half},
		{oddInts, lane.IsInt() && lane != ir.I1 && (lane.Bits() < 8 || !isPowerOfTwo(lane.Bits()))}, {wideInts, lane.IsInt() && lane.Bits() > 64},
	} {
		if trait.has {
			yield(trait.name)
		}
	}
}

func isPowerOfTwo(n int) bool { return n&(n-1) == 0 }

func (g *generator) allows(t *ir.Type) bool {
	allowed := true
	if g.config.Avoid != nil {
		traitsOf(t, func(trait string) { allowed = allowed && !g.avoids(trait) })
	}
	return allowed
}

// or returns t, unless it has a trait to avoid.
func (g *generator) or(t, otherwise *ir.Type) *ir.Type {
	if g.allows(t) {
		return t
	}
	return otherwise
}

func (g *generator) usedFeatures() []string {
	seen := make([]*ir.Type, 0, 32)
	see := func(t *ir.Type) {
		if !slices.Contains(seen, t) {
			seen = append(seen, t)
			traitsOf(t, g.note)
		}
	}
	for _, f := range g.module.Funcs() {
		if name := ir.IntrinsicBase(f.Name()); name != "" && !isTargetsOwn(name) {
			g.note(intrinsics)
			g.note("llvm." + name)
		}
		for v := range f.Instrs() {
			if see(v.Type()); len(v.Args()) > 0 {
				see(v.Arg(0).Type())
			}
		}
	}
	slices.Sort(g.features)
	return g.features
}
