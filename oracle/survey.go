package oracle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// SurveyOptions tune [Target.Survey].
type SurveyOptions struct {
	// Jobs is how many functions are run at once; one by default.
	Jobs int
	// Progress, if not nil, is told how many functions are done. It may be called by several goroutines.
	Progress func(done, all int)
}

// Survey is like [Target.Judge] and [Target.Blame], but goes on after a finding, and also returns
// the verdict on each function that other modules can call. It compiles the module once.
//
// The target's timeout bounds all of it. What the compiler leaves of that is shared among the functions.
func (t *Target) Survey(ctx context.Context, c *Case, options SurveyOptions) (whole Verdict, functions []Verdict) {
	deadline := time.Now().Add(t.Timeout())
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	if c.Entry != "" || c.HasInputs() || !t.Supports(CompilesAlone) && c.Module.Func("main") != nil { // which is one call
		v := t.Blame(limited, t.Judge(ctx, c))
		v.Function = cmp.Or(v.Function, c.Entry, "main")
		return v, []Verdict{v}
	}
	c = t.adopt(c)
	output, err := t.driver.Compile(ctx, t.job(c.Module))
	if err == nil {
		err = runner.For(output).Validate(c.Module)
	}
	if err != nil {
		return t.Blame(limited, t.withEvidence(t.verdictOn(err), c)), nil
	}
	s := &survey{Target: t, SurveyOptions: options, c: c, output: output, deadline: deadline}
	s.run(ctx)
	return s.conclude(limited)
}

// survey is the work on one compiled module.
type survey struct {
	*Target
	SurveyOptions
	c        *Case
	output   *driver.Output
	deadline time.Time

	funcs    []*ir.Func
	results  []runner.Result
	verdicts []Verdict
}

func (s *survey) run(ctx context.Context) {
	s.funcs = slices.DeleteFunc(slices.Clone(s.c.Module.Funcs()), func(f *ir.Func) bool {
		kept := s.output.Module == nil || s.output.Module.Func(f.Name()) != nil
		return !runner.IsExported(f) || !kept && runner.IsDiscardable(f)
	})
	s.results, s.verdicts = make([]runner.Result, len(s.funcs)), make([]Verdict, len(s.funcs))
	s.Jobs = max(1, min(s.Jobs, len(s.funcs)))
	var started, done atomic.Int64
	var jobs sync.WaitGroup
	for range s.Jobs {
		jobs.Go(func() {
			run := runner.For(s.output)
			for i := int(started.Add(1) - 1); i < len(s.funcs) && ctx.Err() == nil; i = int(started.Add(1) - 1) {
				s.judge(ctx, run, i)
				if s.Progress != nil {
					s.Progress(int(done.Add(1)), len(s.funcs))
				}
			}
		})
	}
	jobs.Wait()
}

// timeFor returns how long a function may take. Most need far less than an even share of
// what is left, so one may have several shares.
func (s *survey) timeFor(i int) time.Duration {
	const shares = 4
	left, waiting := time.Until(s.deadline), len(s.funcs)-i-1
	if s.funcs[i].Name() == "main" { // a whole program is worth half
		waiting = min(waiting, shares*s.Jobs)
	}
	return left * time.Duration(shares*s.Jobs) / time.Duration(shares*s.Jobs+waiting)
}

func (s *survey) judge(ctx context.Context, run runner.Runner, i int) {
	f, v := s.funcs[i], &s.verdicts[i]
	defer func() {
		if problem := recover(); problem != nil {
			*v = internalError(fmt.Sprint(problem))
		}
		v.Target, v.Function = s.c.Target, f.Name()
	}()
	source := s.c.runnable()
	source.Only = f.Name()
	if err := run.Load(ctx, s.c.Module, []*runner.Case{source}); err != nil {
		*v = s.withEvidence(s.verdictOn(err), s.c)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeFor(i))
	defer cancel()
	r := run.Compare(ctx, source)
	s.results[i], *v = r, s.withEvidence(conclude(s.traits.Tool, s.c, r), s.c)
	v.Compiled = true
	if r.Reached != nil {
		v.Blocks, v.BlocksReached = len(f.Blocks()), r.Reached.Of(f)
	}
}

// conclude gives the module its first finding, or else the verdict on all its functions' inputs together.
func (s *survey) conclude(ctx context.Context) (whole Verdict, functions []Verdict) {
	all := runner.Result{NotRun: s.output.NotRun}
	compiledOnly := 0
	for i, r := range s.results {
		all.Functions, all.Panic = append(all.Functions, r.Functions...), cmp.Or(all.Panic, s.verdicts[i].InternalError)
		if r.NotRun != "" {
			compiledOnly++
		}
		// A kernel's reason says more than that of a function which only it calls.
		if r.NotRun != "" && (all.NotRun == "" || len(r.Functions) > 0) {
			all.NotRun = r.NotRun
		}
		if r.Reached != nil && all.Reached == nil {
			all.Reached = runner.Reached{}
		}
		all.Reached.Add(r.Reached)
	}
	if compiledOnly < len(s.results) {
		all.NotRun = ""
	}
	whole = conclude(s.traits.Tool, s.c, all)
	firstWith := func(has func(Verdict) bool) int { return slices.IndexFunc(s.verdicts, has) }
	if i := firstWith(Verdict.IsFinding); i >= 0 {
		s.verdicts[i] = s.Blame(ctx, s.verdicts[i])
		inputs, compared := whole.Inputs, whole.Compared
		whole = s.verdicts[i]
		whole.Inputs, whole.Compared = inputs, compared
	} else if i := firstWith(func(v Verdict) bool { return !v.Compiled }); i >= 0 && whole.Inputs == 0 {
		whole = s.verdicts[i]
	}
	whole.Target, whole.Compiled, whole.Blocks, whole.BlocksReached = s.c.Target, true, 0, 0
	for _, f := range s.c.Module.Funcs() {
		if all.Reached != nil {
			whole.Blocks += len(f.Blocks())
			whole.BlocksReached += all.Reached.Of(f)
		}
	}
	return whole, s.verdicts
}
