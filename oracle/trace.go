package oracle

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/signal"
)

// This file traces what a batch has reached to its programs. Mostly the compiler's log says
// whose turn it was. It cannot for a pass that works on the whole module. Then the breakpoints
// of the new blocks are set again, and halves of the batch are compiled until one program is left.

// watch is what a target and its variants are watched for.
type watch struct {
	blocks *signal.Map // or nil
	passes []string    // in focus
	// batches counts those that were watched, and searches those that were halved.
	batches, searches atomic.Int64
	lost              atomic.Pointer[error]
}

// caseTrace is a case's trace as it is gathered. A batch that fails is run again in parts, and its blocks are new only once.
type caseTrace struct {
	signal.Trace
	tried, complete bool
}

func (t *caseTrace) result() *Trace {
	if !t.complete {
		return nil
	}
	return (*Trace)(&t.Trace)
}

func (w *watch) record(cases []*Case) *signal.Recording {
	r := &signal.Recording{Map: w.blocks, Passes: w.passes, Owners: map[string]*signal.Trace{}, Rest: new(signal.Trace)}
	for _, c := range cases {
		for _, f := range c.Module.Funcs() {
			if !f.IsDecl() {
				r.Owners[f.Name()] = &c.trace.Trace
			}
		}
		for _, g := range c.Module.Globals() {
			r.Owners[g.Name()] = &c.trace.Trace
		}
	}
	if len(cases) == 1 {
		r.Rest = &cases[0].trace.Trace
	}
	return r
}

// batchesPerSearch bounds the cost of halving, which is that of about two batches.
const batchesPerSearch = 16

// judgeWatched is [Target.judgeTogether], and adds to the cases' traces if the target is watched.
func (t *Target) judgeWatched(ctx context.Context, job driver.Job, cases []*Case) ([]Verdict, error) {
	w := t.watch
	if w == nil {
		return t.judgeTogether(ctx, job, cases)
	}
	r := w.record(cases)
	job.Recording = r
	if w.blocks != nil { // so the process is LLVM's own, and its log shows a hang sooner than the clock does
		r.Stall, job.Timeout = job.Timeout/stallShare, min(job.Timeout*stallShare, t.withFullTimeout().Timeout())
	}
	verdicts, err := t.judgeTogether(ctx, job, cases)
	for _, c := range cases {
		c.trace.tried, c.trace.complete = true, err == nil
	}
	if r.Err != nil {
		w.lost.Store(&r.Err)
	}
	affordable := w.batches.Add(1) > batchesPerSearch*(w.searches.Load()+1)
	if affordable && err == nil && len(cases) > 1 && len(r.Rest.Blocks) > 0 && t.Supports(CompilesAlone) {
		w.searches.Add(1)
		t.traceByHalves(child.For(ctx, child.Tracing), cases, r.Rest.Blocks)
	}
	return verdicts, err
}

// traceByHalves finds one case that reaches some of the blocks.
func (t *Target) traceByHalves(ctx context.Context, cases []*Case, blocks []uint32) {
	defer t.watch.blocks.Add(blocks, false)
	slices.Sort(blocks)
	for len(cases) > 1 {
		first, second := cases[:len(cases)/2], cases[len(cases)/2:]
		cases = second
		if reached := t.reachedBy(ctx, first, blocks); len(reached) > 0 {
			cases, blocks = first, reached
		}
	}
	trace := cases[0].trace
	trace.Blocks = append(trace.Blocks, t.reachedBy(ctx, cases, blocks)...)
}

// reachedBy returns those of some blocks, which are in order, that run when some cases are compiled.
func (t *Target) reachedBy(ctx context.Context, cases []*Case, blocks []uint32) []uint32 {
	t.watch.blocks.Rearm(blocks)
	job := t.withShortTimeout().job(merge(cases))
	job.Recording = t.watch.record(nil)
	_, _ = t.driver.Compile(ctx, job) // the whole batch has been judged
	slices.Sort(job.Recording.Stopped)
	return slices.DeleteFunc(job.Recording.Stopped, func(block uint32) bool {
		_, wanted := slices.BinarySearch(blocks, block)
		return !wanted
	})
}
