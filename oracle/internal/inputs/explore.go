package inputs

import (
	"iter"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// Random bytes seldom take a real function past its first loads: it wants a struct that points
// to another, a length that fits its array, a tag with one right value. So the explorer runs the
// source, and decides each piece of memory only when the run first reads it (see draft.go).
//
// An input that enters a new block is kept. Later ones are mostly variations of those kept: the
// same but for one decision, so that the run goes another way from there, and decides anew what it
// then reads. It is a small coverage-guided fuzzer, whose choices follow from the chooser's seed.

// How long a function is explored.
const (
	mostDrafts = 2048
	// leastDrafts are tried after the last block has been entered, since a bug may need particular values.
	leastDrafts = 128
	// patience is after how many drafts with no new block the rest is given up.
	patience = 384
	// exploreSteps bounds all runs, and draftSteps one. Real code that runs longer has been given a wild length.
	exploreSteps, draftSteps = 1 << 24, 1 << 16
	// One draft in so many starts from nothing.
	freshOneIn = 6
)

// Explore yields inputs on which the chooser's function finishes, and which get into as many of
// its blocks as they can. It leaves off when done is closed. missing says how many blocks of the compiled
// function the inputs so far have not entered, since an unrolled loop needs more rounds than its source.
func (c *Chooser) Explore(f *ir.Func, done <-chan struct{}, missing func() int) iter.Seq[interp.Input] {
	return func(yield func(interp.Input) bool) {
		e := explorer{Chooser: c, f: f, done: done, entered: map[*ir.Block]bool{}, hints: map[*ir.Value][]uint64{}}
		for tried, lastNew := 0, 0; tried < mostDrafts && e.steps < exploreSteps && !isClosed(done); tried++ {
			if quiet := tried - lastNew; quiet > patience || quiet >= leastDrafts && e.ownBlocks == len(f.Blocks()) && missing() == 0 {
				return
			}
			d := e.nextDraft()
			finished, isNew := e.run(d)
			before := missing()
			// What only repeats known blocks is compared less often, once there has been enough of it.
			if finished && (isNew || tried-lastNew < leastDrafts || tried%4 == 0) && !yield(d.input) {
				return
			}
			if isNew || missing() < before {
				e.kept, lastNew = append(e.kept, d), tried
			}
		}
	}
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

type explorer struct {
	*Chooser
	f    *ir.Func
	done <-chan struct{}
	kept []*draft
	// entered has the blocks that any run has entered, and whether such a run has finished.
	entered   map[*ir.Block]bool
	ownBlocks int // of f, that a finished run has entered
	steps     int64
	hints     map[*ir.Value][]uint64 // see hintsFor
}

func (e *explorer) nextDraft() *draft {
	if len(e.kept) == 0 || e.oneIn(freshOneIn) {
		return e.freshDraft()
	}
	// The latest have got furthest.
	parent := e.kept[max(e.IntN(len(e.kept)), e.IntN(len(e.kept)))]
	return e.vary(parent)
}

// run completes a draft. One that goes wrong may be new too: a variation
// may mend it, and so get further.
func (e *explorer) run(d *draft) (finished, isNew bool) {
	var blocks []*ir.Block
	watch := &interp.Watch{
		Done:      e.done,
		Entered:   func(b *ir.Block) { blocks = append(blocks, b) },
		Accessing: func(a interp.Access) ([]byte, *interp.Buffer) { return e.supply(d, a) },
	}
	o := e.program.Run(e.f, d.input, interp.Options{Steps: draftSteps, Events: true, Watch: watch})
	finished, e.steps = o.Finished(), e.steps+o.Steps+int64(len(d.input.Buffers))*bufferCost
	whole := finished && o.Beyond == ""
	o.Release()
	for _, b := range blocks {
		wasFinished, wasEntered := e.entered[b]
		if wasEntered && (wasFinished || !whole) {
			continue
		}
		e.entered[b], isNew = whole, true
		if whole && b.Func().Name() == e.f.Name() {
			e.ownBlocks++
		}
	}
	return finished, isNew
}

// bufferCost is about what it takes to set one up, in steps.
const bufferCost = 64

// hintsFor returns the constants that a loaded value is likely to be tested against: those
// of the next few instructions. Code that no pass has touched tests a value right after its load.
func (e *explorer) hintsFor(load *ir.Value) []uint64 {
	const window = 8
	hints, known := e.hints[load]
	if known || load == nil || load.Block() == nil {
		return hints
	}
	instrs := load.Block().Instrs()
	after := instrs[slices.Index(instrs, load)+1:]
	for _, v := range after[:min(len(after), window)] {
		if op := v.Op(); op != ir.OpICmp && op != ir.OpSwitch && op != ir.OpAnd {
			continue
		}
		for _, arg := range v.Args() {
			if arg.Op() == ir.OpInt {
				hints = append(hints, uint64(arg.Int()))
			}
		}
	}
	e.hints[load] = hints
	return hints
}
