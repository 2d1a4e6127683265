package interp

import "math"

// interval is the numbers from lo to hi, where -0 comes before 0. It has no NaN, unless both ends are.
type interval struct{ lo, hi float64 }

func point(x float64) interval { return interval{x, x} }

func (a interval) isPoint() bool { return math.Float64bits(a.lo) == math.Float64bits(a.hi) }

func (a interval) isNaN() bool { return math.IsNaN(a.lo) }

func (a interval) isFinite() bool { return !math.IsInf(a.lo, 0) && !math.IsInf(a.hi, 0) }

func (a interval) holdsZero() bool { return a.lo <= 0 && a.hi >= 0 }

func (a interval) hull(b interval) interval { return interval{min(a.lo, b.lo), max(a.hi, b.hi)} }

func (a interval) holds(x float64) bool { return !math.IsNaN(x) && a.hull(point(x)).same(a) }

func (a interval) same(b interval) bool {
	return interval{a.lo, b.lo}.isPoint() && interval{a.hi, b.hi}.isPoint()
}

func (a interval) negated() interval { return interval{-a.hi, -a.lo} }

func (a interval) magnitude() interval {
	switch {
	case !math.Signbit(a.lo):
		return a
	case math.Signbit(a.hi):
		return a.negated()
	}
	return interval{0, max(-a.lo, a.hi)}
}
