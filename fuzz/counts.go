package fuzz

import "github.com/irsift/irsift/oracle"

// Counts say how many programs were judged, and how well.
type Counts struct {
	// Cases counts the programs that were meant to be compared, and CrashOnly the rest.
	Cases     int `json:"cases"`
	CrashOnly int `json:"crash_only"`
	// Conclusive counts the cases that were findings, or had at least half of
	// their inputs compared, and Instructions their size.
	Conclusive   int `json:"conclusive"`
	Instructions int `json:"instructions"`
	// Inconclusive counts the other programs, by reason.
	Inconclusive map[string]int `json:"inconclusive"`
}

func (c *Counts) count(target *oracle.Target, judged *oracle.Case, v oracle.Verdict) {
	compared := target.Compares() && judged.HasInputs()
	if compared {
		c.Cases++
	} else {
		c.CrashOnly++
	}
	switch {
	case v.Kind == oracle.Inconclusive || !v.IsFinding() && 2*v.Compared < v.Inputs:
		c.skip(v.Title, 1)
	case compared:
		c.Conclusive++
		c.Instructions += judged.Module.NumInstrs()
	}
}

// mostReasons bounds the memory of a campaign whose tool says something new each time.
const mostReasons = 100

func (c *Counts) skip(reason string, programs int) {
	if c.Inconclusive == nil {
		c.Inconclusive = map[string]int{}
	}
	if c.Inconclusive[reason] == 0 && len(c.Inconclusive) >= mostReasons {
		reason = "other reasons"
	}
	c.Inconclusive[reason] += programs
}

func (c *Counts) add(other Counts) {
	c.Cases += other.Cases
	c.CrashOnly += other.CrashOnly
	c.Conclusive += other.Conclusive
	c.Instructions += other.Instructions
	for reason, programs := range other.Inconclusive {
		c.skip(reason, programs)
	}
}
