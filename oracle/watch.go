package oracle

import (
	"context"
	"fmt"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/signal"
)

// Watcher sets targets up so that [Target.JudgeAll] tells what each case made their compilers do.
// It serves one goroutine at a time.
type Watcher struct {
	// Focus has passes, or parts of the names of LLVM's functions. With none, each target
	// is focused on the passes that it names.
	Focus []string
	// NoCoverage says not to watch which blocks of LLVM's code run.
	NoCoverage bool

	builds signal.Builds
}

// Watched is a target that is watched.
type Watched struct {
	*Target
	// Focus has the names in focus that its compiler knows.
	Focus []string
	// Coverage is nil if blocks are not watched. If they were meant to be, Problem says why.
	Coverage *Coverage
	Problem  error
}

// Trace is what a compiler was seen to do with a case.
type Trace struct {
	// Blocks are those of the compiler that it was the first to reach.
	Blocks []uint32
	// Acted has the names in focus that acted: passes that changed it, and functions that ran for it.
	Acted []string
}

// mostNamed is how many passes a target may name and still be focused on them. More are a
// pipeline, and to print what each changes would take most of the time.
const mostNamed = 8

// Watch returns a target as far as it can be watched. The first use of a build takes about a second.
func (w *Watcher) Watch(ctx context.Context, t *Target) Watched {
	variant, state := *t, &watch{}
	watched := Watched{Target: &variant}
	if t.Supports(TakesOptions) && !w.NoCoverage {
		state.blocks, watched.Problem = w.builds.Of(ctx, t.Args()[0])
	}
	names := w.Focus
	if d, ok := t.driver.(driver.Focusable); ok && names == nil && len(d.NamedPasses()) <= mostNamed {
		names = d.NamedPasses()
	}
	for _, name := range names {
		if variant.focusOn(ctx, state, name) {
			watched.Focus = append(watched.Focus, name)
		}
	}
	if state.blocks == nil && state.passes == nil {
		return watched
	}
	variant.watch = state
	if err := variant.tryWatched(ctx); err != nil {
		return Watched{Target: t, Problem: err}
	}
	if state.blocks != nil {
		watched.Coverage = &Coverage{state}
	}
	return watched
}

// focusOn changes the target and its watch, and reports whether its compiler has a pass or a function of that name.
func (t *Target) focusOn(ctx context.Context, w *watch, name string) bool {
	var focused driver.Driver
	if d, ok := t.driver.(driver.Focusable); ok {
		focused = d.FocusOn(ctx, name)
	}
	if focused == nil {
		return w.blocks != nil && w.blocks.FocusOnFunctions(name)
	}
	t.driver, w.passes = focused, append(w.passes, name)
	if w.blocks != nil {
		w.blocks.FocusOnPass(name)
	}
	return true
}

// tryWatched returns an error if watching makes the tool fail, as when its options clash with those for the log.
func (t *Target) tryWatched(ctx context.Context) error {
	m, err := text.Source{Text: "define void @f() {\n  ret void\n}\n"}.Parse()
	if err != nil {
		return err
	}
	job := t.job(m)
	job.Recording = t.watch.record(nil)
	if _, err = t.driver.Compile(ctx, job); err == nil {
		return job.Recording.Err
	}
	if _, usual := t.driver.Compile(ctx, t.job(m)); usual != nil { // it takes no such module
		return nil //nolint:nilerr // which is no fault of the watching
	}
	return fmt.Errorf("it fails when it is asked for a log: %w", err)
}

// Coverage says which blocks of a build of LLVM have run. Targets with one build share theirs.
// It serves any number of goroutines.
type Coverage struct{ watch *watch }

// Part is a named share of a compiler's blocks.
type Part struct {
	Name    string `json:"name"`
	Blocks  int    `json:"blocks"`
	Reached int    `json:"blocks_reached"`
}

// Build names the build. The numbers of blocks hold wherever that is the same.
func (c *Coverage) Build() string { return c.watch.blocks.Build() }

// Ran returns the blocks that have run since the watching began, in that order. The list must not be changed.
func (c *Coverage) Ran() []uint32 { return c.watch.blocks.Ran() }

// Add takes in blocks that have run elsewhere, or earlier. They are no longer new.
func (c *Coverage) Add(blocks []uint32, earlier bool) { c.watch.blocks.Add(blocks, earlier) }

// Parts returns the parts of the compiler, with the blocks that have ever run.
func (c *Coverage) Parts() (parts []Part) {
	for _, part := range c.watch.blocks.Parts() {
		parts = append(parts, Part(part))
	}
	return parts
}

// Focus returns the blocks of a name in focus, with those among [Coverage.Ran].
func (c *Coverage) Focus(name string) Part { return Part(c.watch.blocks.Focus(name)) }

// Err says why blocks have ceased to be seen, as when the compiler was rebuilt, or is nil.
func (c *Coverage) Err() error {
	if err := c.watch.lost.Load(); err != nil {
		return *err
	}
	return nil
}
