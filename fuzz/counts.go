package fuzz

import "github.com/irsift/irsift/oracle"

// Counts say how many programs were judged, and how well.
type Counts struct {
	// Cases counts the programs that were meant to be compared, and CrashOnly those that were only compiled.
	Cases     int `json:"cases"`
	CrashOnly int `json:"crash_only"`
	// Conclusive counts the cases that were findings, or had at least half of
	// their inputs compared, and Instructions their size.
	Conclusive   int `json:"conclusive"`
	Instructions int `json:"instructions"`
	// Inconclusive counts the other programs, by reason.
	Inconclusive map[string]int `json:"inconclusive"`
	// InternalErrors counts the programs on which irsift itself went wrong, by its message.
	InternalErrors map[string]int `json:"internal_errors,omitempty"`
	// AlsoInBaseline counts the programs on which a baseline failed too. UnjudgedByBaseline counts
	// the failures of which it could say nothing, as when it cannot read them; they are inconclusive.
	AlsoInBaseline     int `json:"also_in_baseline"`
	UnjudgedByBaseline int `json:"unjudged_by_baseline,omitempty"`
	// ToolCPU splits the seconds that other programs took for batches and reductions by what
	// they were run for, and Processes counts them.
	ToolCPU   map[string]float64 `json:"tool_cpu,omitempty"`
	Processes int                `json:"processes,omitempty"`
}

func (c *Counts) count(target *oracle.Target, judged *oracle.Case, v oracle.Verdict) {
	if v.Baseline == oracle.Inconclusive {
		c.UnjudgedByBaseline++
	} else if v.Baseline != "" {
		c.AlsoInBaseline++
		v.Kind = v.Baseline // it was judged, as a finding is
	}
	compiledOnly := v.Kind == oracle.Pass && v.Compared == 0
	isCase := target.Compares() && judged.HasInputs() && !compiledOnly
	if isCase {
		c.Cases++
	} else {
		c.CrashOnly++
	}
	switch {
	case v.Kind == oracle.Inconclusive || !v.IsFinding() && 2*v.Compared < v.Inputs:
		c.skip(v.Title, 1)
	case isCase:
		c.Conclusive++
		c.Instructions += judged.Module.NumInstrs()
	}
	if v.InternalError != "" {
		tally(&c.InternalErrors, v.InternalError, 1)
	}
}

func (c *Counts) skip(reason string, programs int) { tally(&c.Inconclusive, reason, programs) }

// mostReasons bounds the memory of a campaign whose tool says something new each time.
const mostReasons = 100

func tally[N int | float64](counts *map[string]N, reason string, amount N) {
	if *counts == nil {
		*counts = map[string]N{}
	}
	if (*counts)[reason] == 0 && len(*counts) >= mostReasons {
		reason = "other reasons"
	}
	(*counts)[reason] += amount
}

func (c *Counts) add(other Counts) {
	c.Cases += other.Cases
	c.CrashOnly += other.CrashOnly
	c.Conclusive += other.Conclusive
	c.Instructions += other.Instructions
	c.AlsoInBaseline += other.AlsoInBaseline
	c.UnjudgedByBaseline += other.UnjudgedByBaseline
	c.Processes += other.Processes
	for purpose, seconds := range other.ToolCPU {
		tally(&c.ToolCPU, purpose, seconds)
	}
	for reason, programs := range other.Inconclusive {
		c.skip(reason, programs)
	}
	for message, programs := range other.InternalErrors {
		tally(&c.InternalErrors, message, programs)
	}
}
