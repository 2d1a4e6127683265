package signal

import (
	"context"
	"slices"
	"time"

	"github.com/irsift/irsift/oracle/internal/child"
)

// Trace is what a compiler was seen to do with one program.
type Trace struct {
	// Blocks are those that nothing had run before.
	Blocks []uint32
	// Acted has the names in focus that acted: passes that changed it, and functions that were entered for it.
	Acted []string
}

// Act notes that some names in focus have acted.
func (t *Trace) Act(names ...string) {
	for _, name := range names {
		if !slices.Contains(t.Acted, name) {
			t.Acted = append(t.Acted, name)
		}
	}
}

// Recording watches a tool compile a batch, one process at a time, and shares out what it sees among the programs.
type Recording struct {
	// Map, if not nil, has the blocks to watch, and Passes are those in focus.
	Map    *Map
	Passes []string
	// Owners has the trace of the program that defines each function and variable.
	Owners map[string]*Trace
	// Rest gets what no program can be told to have caused, as when a pass works on the whole module.
	Rest *Trace
	// Stall, if not zero, is the CPU time that one pass may take on one function.
	Stall time.Duration

	// Stopped has all blocks that ran while they had a breakpoint, and Err says why there could be none.
	Stopped []uint32
	Err     error
}

// Run is [child.Run] for a process that is recorded. Its stderr comes back without the lines of progress.
func (r *Recording) Run(ctx context.Context, spec child.Spec) (child.Exit, error) {
	t := &tracer{m: r.Map}
	spec.Logs, spec.Stall = true, r.Stall
	run := child.Run
	if r.Map != nil {
		run = t.run
	}
	exit, err := run(ctx, spec)
	if exit.OK() && err == nil {
		r.Err = t.err
	}
	var turns []turn
	turns, exit.Stderr = r.readLog(exit.Stderr)
	for _, s := range t.stops {
		for len(turns) > 1 && turns[1].from <= s.logged {
			turns = turns[1:]
		}
		trace := turns[0].trace
		trace.Act(s.entered...)
		if s.isNew {
			trace.Blocks = append(trace.Blocks, s.block)
		}
		r.Stopped = append(r.Stopped, s.block)
	}
	return exit, err
}
