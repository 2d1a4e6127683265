package gen

import (
	"maps"
	"slices"
)

// A feature is something that a program can do without: a kind of statement,
// an intrinsic, or a trait of its types.

func (g *generator) avoids(feature string) bool {
	return g.config.Avoid != nil && g.config.Avoid(feature)
}

// uses reports whether a feature is allowed, and if so records it.
func (g *generator) uses(feature string) bool {
	if g.avoids(feature) {
		return false
	}
	g.features[feature] = true
	return true
}

func (g *generator) usedFeatures() []string { return slices.Sorted(maps.Keys(g.features)) }
