package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/irsift/irsift/oracle"
)

// This file reduces with a script for a test, as llvm-reduce does. A script that is wrong may
// succeed on anything, and would reduce the file to nothing. So no result is saved until it has
// refused a candidate, and if it never does, it is tried on an empty module.

func (j *job) withScript(ctx context.Context) (Summary, error) {
	args := append(slices.Clone(j.Script), "{}")
	if info, err := os.Stat(args[0]); err == nil && !info.IsDir() && filepath.Base(args[0]) == args[0] {
		args[0] = "." + string(filepath.Separator) + args[0]
	}
	command, err := oracle.NewCommand(args, oracle.Options{Timeout: j.timeout()})
	if err != nil {
		return Summary{}, err
	}
	var s subject = j.commandSubject(command)
	var v oracle.Verdict
	for ; v.Kind != oracle.Pass && j.runs < firstTries; j.noteFlaky(v.Kind == oracle.Pass && j.runs > 1) {
		if v, err = j.firstRun(ctx, s); err != nil {
			return Summary{}, err
		}
	}
	if v.Kind != oracle.Pass {
		return Summary{}, fmt.Errorf("%s is not interesting: the test must succeed on it, but gives %s", j.file.Name, v.Title)
	}
	s = s.withTimeout(j.timeout())
	// Nothing is saved until the test has said no to something.
	j.unproven.Store(true)
	test := TestFunc(func(ctx context.Context, c Candidate) (bool, error) {
		if c.Text != nil && !j.guard(c) {
			return false, nil
		}
		v, err := s.judge(ctx, c)
		if v.Kind != oracle.Pass && err == nil {
			j.unproven.Store(false)
		}
		return v.Kind == oracle.Pass, err
	})
	options := j.Options
	j.verifyResult(ctx, &options, nil)
	j.watch(ctx, &options, plain)
	result, err := reduceCandidate(ctx, j.input, test, options)
	if err == nil && j.needsOriginalText(ctx, result.Best, test) {
		j.runs += result.Runs
		result, err = byLines(ctx, j.file.Text, test, options)
	}
	if err == nil && j.unproven.Load() {
		j.runs++
		_, err = test(ctx, Candidate{})
	}
	switch isEmpty := len(result.Best.Text) == 0; {
	case j.unproven.Load():
		return Summary{}, cmp.Or(err, errAlways)
	case isEmpty && err == nil: // the test has refused some candidates, and only by chance
		return j.conclude(ctx, Summary{Runs: result.Runs}, Candidate{Text: j.input.Text}, plain, errAlways)
	}
	j.warnOfUndefined(result.Best)
	return j.conclude(ctx, Summary{Runs: result.Runs}, result.Best, plain, err)
}

var errAlways = errors.New("the test succeeds even on an empty module, so it does not test for the failure")

// warnOfUndefined speaks up if the test has needed a program, and that has gone bad.
func (j *job) warnOfUndefined(result Candidate) {
	if result.Case == nil || result.Case.Module.Func("main") == nil || j.NoUB {
		return
	}
	if err := result.Case.WellDefined(); err != nil && j.input.Case.WellDefined() == nil {
		j.say(fmt.Sprintf("warning: the original is well defined, and the result is not: %v\nIf the test runs it, reduce again with --no-ub.", err))
	}
}
