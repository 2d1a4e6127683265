package reduce

import (
	"cmp"
	"context"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
)

// This file reduces a failure together with its command. The first verdict is pinned, and a candidate
// counts only if it shows that one. Other failures that are met on the way are kept aside.
//
// The case goes first, as a small one makes every later test fast. Then come the passes, the case again
// if dropping passes has changed it, the options, and a miscompile's inputs. For a miscompile the passes
// and inputs are also reduced before the case, so that it cannot slip to another pass's bug.

// failure is one pinned failure of a subject, being reduced.
type failure struct {
	subject
	pinned  oracle.Verdict
	best    Candidate
	options Options
	runs    int
	flaky   bool
	// guard, if set, must accept a candidate before it is judged.
	guard func(Candidate) bool

	mu     sync.Mutex
	others map[string]other // by signature
}

// other is a different failure that was met on the way.
type other struct {
	title string
	text  []byte
}

func newFailure(s subject, v oracle.Verdict, c Candidate, options Options) *failure {
	if v.Case != nil {
		c.Case = v.Case
	}
	if t, ok := s.(targetSubject); ok && v.Kind != oracle.Miscompile && !options.executed && t.Supports(oracle.CompilesAlone) {
		t.compileOnly = true
		s, c.Case = t, c.Case.WithoutInputs()
		c.Case.Entry = ""
	}
	options.executed, options.suspect = options.executed || v.Kind == oracle.Miscompile, v.Function
	if c.Case != nil && c.Case.Module.Func(v.Function) == nil { // a pass may have split it off another
		options.suspect = v.Function[:max(0, strings.LastIndexByte(v.Function, '.'))]
	}
	return &failure{subject: s, pinned: v, best: c, options: options, others: map[string]other{}}
}

func candidateOf(c *oracle.Case) Candidate { return Candidate{c, text.Append(nil, c.Module)} }

// file returns a candidate with a header that replays it.
func file(s subject, c Candidate) []byte {
	if c.Case == nil {
		return c.Text
	}
	return s.withHeader(c.Case).Text()
}

func (f *failure) shownBy(ctx context.Context, s subject, c Candidate) (bool, error) {
	if f.guard != nil && !f.guard(c) {
		return false, nil
	}
	v, err := s.judge(ctx, c)
	same := v.Shows(f.pinned)
	if !same && s.String() == f.String() && v.IsFinding() && v.Kind != oracle.Hang && v.Signature != f.pinned.Signature && (v.Kind != oracle.Miscompile || f.pinned.Kind != v.Kind) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if v.Case != nil {
			c.Case = v.Case
		}
		if met, old := (other{v.Title, file(s, c)}), f.others[v.Signature]; old.text == nil || len(met.text) < len(old.text) {
			f.others[v.Signature] = met
		}
	}
	return same, err
}

// try tests a change of command or of case outside the search, and keeps it if it holds.
func (f *failure) try(ctx context.Context, step string, s subject, c Candidate) (bool, error) {
	f.runs++
	same, err := f.shownBy(ctx, s, c)
	if same {
		f.subject, f.best = s, c
	}
	if err == nil && f.options.Progress != nil {
		err = f.options.Progress(Progress{Step: step, Runs: f.runs, Best: f.best, Improved: same, Flaky: f.flaky})
	}
	return same, err
}

// shrinkWith reduces the case, as judged by s.
func (f *failure) shrinkWith(ctx context.Context, s subject) error {
	options, before := f.options, f.runs
	if options.Progress != nil {
		options.Progress = func(p Progress) error {
			p.Runs += before
			return f.options.Progress(p)
		}
	}
	result, err := reduceCandidate(ctx, f.best, TestFunc(func(ctx context.Context, c Candidate) (bool, error) { return f.shownBy(ctx, s, c) }), options)
	f.best, f.runs, f.flaky = result.Best, before+result.Runs, result.Flaky
	return err
}

func reduceCandidate(ctx context.Context, c Candidate, test Test, options Options) (Progress, error) {
	if c.Case == nil && options.machine {
		return byMachineCode(ctx, string(c.Text), test, options)
	} else if c.Case == nil {
		return byLines(ctx, string(c.Text), test, options)
	}
	return Case(ctx, c.Case, test, options)
}

// firstHangTimeout is how long a candidate must run, at first, to count as a hang.
const firstHangTimeout = 500 * time.Millisecond

// A case of up to tiny instructions takes milliseconds, so a campaign takes it for a hang after tinyHangTimeout.
const tiny, tinyHangTimeout = 20, 4 * time.Second

// shrink reduces the case. A hang is reduced with a short timeout, and the result
// is confirmed with the full one; if it was only slow, the timeout grows.
func (f *failure) shrink(ctx context.Context, timeout time.Duration) error {
	if f.pinned.Kind != oracle.Hang {
		if err := f.shrinkWith(ctx, f.subject); err != nil || f.pinned.Kind != oracle.Miscompile {
			return err
		}
		return f.shrinkOnAnyInput(ctx)
	}
	f.options.recheck = false
	for start, limit := f.best, firstHangTimeout; limit < timeout; limit *= 4 {
		if err := f.shrinkWith(ctx, f.withTimeout(limit)); err != nil {
			return err
		}
		reduced, judge := f.best, f.subject
		if f.options.inCampaign && reduced.Size().Instructions <= tiny {
			judge = f.withTimeout(min(timeout, tinyHangTimeout))
		}
		f.best = start
		if confirmed, err := f.try(ctx, "confirm", judge, reduced); confirmed || err != nil {
			return err
		}
	}
	return f.shrinkWith(ctx, f.subject)
}

// shrinkOnAnyInput goes on with inputs chosen anew for each candidate. That frees
// a wrong operation from the loop or the memory that brought it its operands.
func (f *failure) shrinkOnAnyInput(ctx context.Context) error {
	const smallEnough, tooSlow = 3, 100
	pinned := f.best
	if n := pinned.Size().Instructions; n <= smallEnough || n > tooSlow || f.isDispatch() {
		return nil
	}
	v, err := f.judge(ctx, pinned) // for a step limit that fits what is left
	if !v.Shows(f.pinned) {
		return err
	}
	f.best.Case = v.Case.WithoutInputs()
	err = f.shrinkWith(ctx, f.subject)
	found := f.best
	if f.best = pinned; err != nil || found.Size().Instructions >= pinned.Size().Instructions {
		return err
	}
	if v, err = f.judge(ctx, found); v.Shows(f.pinned) {
		_, err = f.try(ctx, "inputs", f.subject, Candidate{v.Case, found.Text})
	}
	return err
}

// isDispatch reports whether inputs are for a GPU's work-items, which chosen ones seldom suit.
func (f *failure) isDispatch() bool {
	t, isTarget := f.subject.(targetSubject)
	return isTarget && t.Profile().GPU != 0
}

// reduce reduces the case, and its command if it may. It works with forks of an LLVM tool if they show
// the failure, and starts again without them if the result fails only there.
func (f *failure) reduce(ctx context.Context, timeout time.Duration, keepCommand bool) error {
	const freshTries = 3
	if f.subject.options() == nil || f.pinned.Kind == oracle.Hang {
		return f.reduceAll(ctx, timeout, keepCommand)
	}
	start, command := f.best, f.subject
	forking, stop := oracle.WithForks(ctx)
	defer stop()
	if f.holds(forking, 1) {
		err := f.reduceAll(forking, timeout, keepCommand)
		// A user who interrupts wants the best so far at once. A campaign that is out of time files it.
		if ctx.Err() != nil && !f.options.inCampaign || f.holds(context.WithoutCancel(ctx), freshTries) {
			return err
		}
	}
	f.best, f.subject = start, command
	return f.reduceAll(ctx, timeout, keepCommand)
}

// holds reports whether the best case shows the failure in one of so many runs.
func (f *failure) holds(ctx context.Context, tries int) bool {
	for range tries {
		f.runs++
		if v, _ := f.judge(ctx, f.best); v.Shows(f.pinned) { // an error leaves no verdict
			return true
		}
	}
	return false
}

func (f *failure) reduceAll(ctx context.Context, timeout time.Duration, keepCommand bool) error {
	// command runs a step on the command, where a hang need not run its full time.
	command := func(step func(context.Context) error) error {
		if keepCommand || f.best.Case == nil || f.flaky {
			return nil
		}
		if f.pinned.Kind == oracle.Hang {
			f.subject = f.withTimeout(min(4*firstHangTimeout, timeout))
		}
		err := step(ctx)
		f.subject = f.withTimeout(timeout)
		return err
	}
	// Miscompiles all look alike, so only the guilty pass must be left to show one.
	if f.pinned.Kind == oracle.Miscompile {
		if err := cmp.Or(command(f.reducePipeline), f.simplifyInputs(ctx, oracle.Simpler)); err != nil {
			return err
		}
	}
	if err := f.shrink(ctx, timeout); err != nil {
		return err
	}
	shrunk := f.best.Case
	err := command(f.reducePipeline)
	if f.isDispatch() && f.pinned.Kind == oracle.Miscompile {
		// Code may be left only for other work-items, or to make GlobalISel fall back.
		err = cmp.Or(err, command(f.reduceOptions), f.simplifyInputs(ctx, oracle.Simpler))
		shrunk = nil
	}
	if err == nil && f.best.Case != shrunk {
		err = f.shrink(ctx, timeout)
	}
	if err == nil {
		err = command(f.reduceOptions)
	}
	return cmp.Or(err, f.simplifyInputs(ctx, oracle.Simpler), f.simplifyInputs(ctx, oracle.Plainer))
}

func (f *failure) simplifyInputs(ctx context.Context, simpler func(best func() *oracle.Case) iter.Seq[*oracle.Case]) error {
	if f.pinned.Kind != oracle.Miscompile || f.best.Case.Module.Func(f.best.Case.Entry) == nil {
		return nil
	}
	for c := range simpler(func() *oracle.Case { return f.best.Case }) {
		candidate := Candidate{c, f.best.Text}
		if c.Module != f.best.Case.Module {
			candidate = candidateOf(c)
		}
		if _, err := f.try(ctx, "inputs", f.subject, candidate); err != nil {
			return err
		}
	}
	return nil
}

// Finding reduces a verdict's case and its target's options, and returns the
// verdict on the result. With an error, as when ctx ends, that is the best so far.
func Finding(ctx context.Context, target *oracle.Target, v oracle.Verdict, options Options) (oracle.Verdict, error) {
	options.Thorough, options.inCampaign = options.Thorough || target.InProcess(), true
	f := newFailure(targetSubject{Target: target}, v, candidateOf(v.Case), options)
	timeout := target.Timeout()
	if start := time.Now(); v.Kind != oracle.Hang && !target.InProcess() {
		if _, err := f.judge(ctx, f.best); err != nil {
			return v, err
		}
		timeout = min(timeout, timeoutAfter(time.Since(start)))
		f.subject = f.withTimeout(timeout)
	}
	err := f.reduce(ctx, timeout, false)
	return f.verdict(ctx), err
}

// timeoutAfter bounds a candidate by how long the case took, as some candidates hang.
func timeoutAfter(firstRun time.Duration) time.Duration { return max(10*firstRun, 2*time.Second) }

// verdict explains the best case. That takes a few runs, even after ctx has ended.
func (f *failure) verdict(ctx context.Context) oracle.Verdict {
	v := f.pinned
	if f.best.Case != nil {
		v.Case = f.withHeader(f.best.Case)
	}
	if v.Kind == oracle.Hang { // whose stack dump must be that of the result
		if again, _ := f.withTimeout(4*firstHangTimeout).judge(ctx, f.best); again.Kind == oracle.Hang {
			v.Detail = again.Detail
		}
		return v
	}
	const grace = 5 * time.Second
	if ctx.Err() != nil {
		var cancel func()
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), grace)
		defer cancel()
	}
	again, _ := f.judge(ctx, f.best)
	t, isTarget := f.subject.(targetSubject)
	switch {
	case !again.Shows(f.pinned):
		return v
	case isTarget:
		return t.Explain(ctx, again)
	}
	again.Case = v.Case
	return again
}
