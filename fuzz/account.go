package fuzz

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// account says what a campaign has done with one target. A campaign whose compiler
// compiles nothing has tested nothing, and must not end as if all were well.
type account struct {
	Counts
	compiled, refused int // programs that gave an output, and that did not
	refusedInARow     int
	failed            int // programs that were findings
}

func (a *account) add(r result) {
	a.Counts.add(r.Counts)
	a.compiled += r.Compiled
	a.refused += r.NotCompiled
	a.failed += len(r.Findings)
	a.refusedInARow += r.NotCompiled
	if r.Compiled > 0 {
		a.refusedInARow = 0
	}
}

func (a *account) tested(target *oracle.Target) corpus.Tested {
	programs, caveat := a.Cases+a.CrashOnly, target.Caveat()
	if programs == 0 {
		caveat = "not run: the campaign ended before its turn"
	}
	return corpus.Tested{
		Target: target.String(), Programs: programs, Conclusive: a.Conclusive, CompiledOnly: programs - a.Conclusive - sum(a.Inconclusive),
		InternalErrors: sum(a.InternalErrors), Caveat: caveat,
	}
}

func sum(counts map[string]int) (n int) {
	for _, count := range counts {
		n += count
	}
	return n
}

// compiledNothing names the cause for which a compiler has given no output lately.
func (a *account) compiledNothing(target *oracle.Target) error {
	cause := "it fails on them all"
	if sum(a.Inconclusive) > a.failed {
		cause = slices.MaxFunc(slices.Sorted(maps.Keys(a.Inconclusive)), func(x, y string) int { return cmp.Compare(a.Inconclusive[x], a.Inconclusive[y]) })
	}
	return fmt.Errorf("%s compiled none of its last %d programs: %s", target, a.refusedInARow, cause)
}

// checkCompiler returns an error, after a result has been counted, if it is useless to go on.
func (c *campaign) checkCompiler(g *guide, r result) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case r.Broken != "":
		return fmt.Errorf("%s has stopped working: %s", g.target, r.Broken)
	case g.account.refusedInARow >= mostRefusedInARow:
		return g.account.compiledNothing(g.target)
	}
	return nil
}

// checkAccounts returns an error, at a campaign's end, for a target that has compiled nothing.
func (c *campaign) checkAccounts() error {
	hasNews := c.findings.Report().HasNews()
	c.mu.Lock()
	defer c.mu.Unlock()
	anyCompiled := slices.ContainsFunc(c.guides, func(g *guide) bool { return g.account.compiled+g.account.failed > 0 })
	for _, g := range c.guides {
		a := &g.account
		switch {
		case a.compiled > 0 || a.refused == 0:
		case a.failed > 0 && hasNews: // which is alarm enough
		case a.refused >= leastRefused || !anyCompiled:
			return a.compiledNothing(g.target)
		}
	}
	return nil
}
