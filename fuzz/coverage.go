package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/irsift/irsift/oracle"
)

// build is the coverage of one of a campaign's compilers, which any number of its targets run.
type build struct {
	*oracle.Coverage
	earlier int // blocks of its parts that the database had
	saved   int // of those that have run
}

// setUp gives each target its guide, with its baseline and what is watched of it.
func (c *campaign) setUp(ctx context.Context) (err error) {
	watcher := &oracle.Watcher{Focus: c.Focus, NoCoverage: c.NoCoverage}
	for _, target := range c.Targets {
		if c.Baseline != "" {
			target, err = target.WithBaseline(ctx, c.Baseline)
			if err != nil {
				return err
			}
		}
		watched := watcher.Watch(ctx, target)
		if ctx.Err() == nil {
			c.lackCoverage(target, watched.Problem)
		}
		g, err := newGuide(watched, c.Options)
		if err != nil {
			return err
		}
		c.guides = append(c.guides, g)
		if err := c.addBuild(watched.Coverage); err != nil {
			return err
		}
	}
	return nil
}

// lackCoverage says once in a campaign that blocks cannot be seen, if problem is not nil.
func (c *campaign) lackCoverage(target *oracle.Target, problem error) {
	if problem != nil && c.lacksCoverage.CompareAndSwap(false, true) {
		c.notify(noCoverage(target, problem))
	}
}

func noCoverage(target *oracle.Target, problem error) string {
	return fmt.Sprintf("no coverage of %s: %v; feedback comes from its output alone", target, problem)
}

func (c *campaign) addBuild(coverage *oracle.Coverage) error {
	if coverage == nil {
		return nil
	}
	blocks, err := c.DB.Blocks(coverage.Build())
	b := &build{Coverage: coverage}
	b.Add(blocks, true)
	if len(blocks) > 0 { // which include those that the tool has run to start
		for _, part := range b.Parts() {
			b.earlier += part.Reached
		}
	}
	if !slices.ContainsFunc(c.builds, func(known *build) bool { return known.Build() == b.Build() }) {
		c.builds = append(c.builds, b)
	}
	return err
}

// saveBlocks does nothing without feedback: the programs that reached the blocks are not kept, so a later campaign must find them new.
func (c *campaign) saveBlocks() error {
	for _, b := range c.builds {
		if ran := b.Ran(); len(ran) > b.saved && !c.NoFeedback {
			if err := c.DB.AddBlocks(b.Build(), ran[b.saved:]); err != nil {
				return err
			}
			b.saved = len(ran)
		}
	}
	return nil
}

// countBlocks adds up the builds. The parts of which most was reached come first.
func (c *campaign) countBlocks(s *Summary) {
	for _, b := range c.builds {
		s.NewBlocks -= b.earlier
		for _, part := range b.Parts() {
			s.Blocks += part.Reached
			i := slices.IndexFunc(s.Parts, func(p oracle.Part) bool { return p.Name == part.Name })
			if i < 0 {
				i, s.Parts = len(s.Parts), append(s.Parts, oracle.Part{Name: part.Name})
			}
			s.Parts[i].Blocks += part.Blocks
			s.Parts[i].Reached += part.Reached
		}
	}
	s.NewBlocks += s.Blocks
	slices.SortStableFunc(s.Parts, func(a, b oracle.Part) int { return cmp.Compare(b.Reached, a.Reached) })
}
