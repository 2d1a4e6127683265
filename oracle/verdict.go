// Package oracle answers one question: does this compiler treat this case rightly?
package oracle

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/guest"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/plain"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// Kind is the kind of a verdict.
type Kind string

// The kinds of verdicts. The last four are findings.
const (
	Pass         Kind = "pass"
	Inconclusive Kind = "inconclusive"
	Crash        Kind = "crash"
	Hang         Kind = "hang"
	Invalid      Kind = "invalid"
	Miscompile   Kind = "miscompile"
)

// Verdict is the judgement of one case.
//
// A Pass says that results were compared only if Compared is above zero. Otherwise the
// compiler did not fail and nothing was run, and the title starts with "compiled only".
type Verdict struct {
	Kind Kind
	// Target is the compiler that the verdict is about, as --target takes it, or else the command.
	Target string
	// Title says in one line what was found, or why nothing can be said.
	Title string
	// Pass is the compiler's pass at fault, if known.
	Pass string
	// Function is the function at fault, if known.
	Function string
	// Signature is the same for the findings of one bug. For a miscompile it is
	// coarse until [Target.Explain] has seen the reduced case.
	Signature string
	// Failure is what the title and the signature of a finding are printed from.
	Failure Failure
	// Detail is the compiler's output, or a miscompile's input and values.
	Detail string
	// Inputs counts the inputs tried, and Compared those on which the output was held to
	// something that the source determines.
	Inputs, Compared int
	// Blocks counts those of the source, and BlocksReached those that compared runs entered. Only
	// [Target.Survey] sets them, and only where it chooses inputs for IR.
	Blocks, BlocksReached int
	// Compiled says that the compiler took the case, and gave an output.
	Compiled bool
	// InternalError, if not empty, is a panic of irsift's own that cost an input or the whole case.
	InternalError string
	// Baseline, if not empty, is why a failure is inconclusive: the kind of verdict
	// that the target's baseline gave. See [Target.WithBaseline].
	Baseline Kind
	// Trace is what a target from [Watcher.Watch] was seen to do in [Target.JudgeAll]. It is nil if nothing was seen.
	Trace *Trace
	// Case shows a finding again. It keeps only the input that does.
	Case *Case

	// pins tell a failure from its close relatives, which its signature does not. The first is its own.
	pins     []string
	doubtful bool
	timedOut bool
	reach    func() []uint32
	// program, if not nil, makes one that shows a miscompile of a CPU's backend.
	program func(context.Context) (guest.Program, error)
	// earlier are the inputs on which a machine has called a miscompiled function, before that of the case.
	earlier []interp.Input
	// culprit is what [Target.Explain] has found, which saves a second search.
	culprit *culprit
}

// compiledOnly starts the title of a Pass that compared nothing.
const compiledOnly = "compiled only: "

// IsFinding reports whether the verdict shows a bug.
func (v Verdict) IsFinding() bool { return v.Kind != Pass && v.Kind != Inconclusive && v.Kind != "" }

// Shows reports whether v is the failure that earlier was, on another input.
// A miscompile is not, if its source has begun to read uninitialised memory
// or to branch on a free choice.
func (v Verdict) Shows(earlier Verdict) bool {
	return v.Kind == earlier.Kind && len(earlier.pins) > 0 && slices.Contains(v.pins, earlier.pins[0]) &&
		(earlier.doubtful || !v.doubtful)
}

// Reach returns a number for each thing that a compiler was seen to do with a case
// that passed in [Target.JudgeAll]: a form of instruction that it made, or two passes
// that changed the code one after the other. The numbers hold from run to run.
func (v Verdict) Reach() []uint32 {
	if v.reach == nil {
		return nil
	}
	return v.reach()
}

// describe makes the verdict say what a failure does.
func (v *Verdict) describe(f Failure) {
	f.Naming = naming
	v.Failure, v.Kind, v.Pass, v.Title, v.Signature = f, f.Kind, cmp.Or(f.Pass, f.Suspect), f.title(), f.Signature()
}

func inconclusive(why string) Verdict { return Verdict{Kind: Inconclusive, Title: plain.Line(why)} }

func internalError(what string) Verdict {
	v := inconclusive(interp.InternalError + ": " + what)
	v.InternalError = v.Title
	return v
}

// verdictOn returns the verdict on an error of a driver or a runner.
func verdictOn(tool string, err error) (v Verdict) {
	if ours, ok := errors.AsType[runner.InternalError](err); ok {
		return internalError(string(ours))
	}
	f, failed := errors.AsType[*driver.Failure](err)
	if !failed {
		return inconclusive(err.Error())
	}
	v.describe(failureOf(tool, f))
	v.Function, v.Detail, v.timedOut, v.pins = f.Function, plain.Text(f.Detail), f.TimedOut, f.Pins
	switch {
	case v.Kind == Hang && f.Key == "": // a shorter timeout may stop it in another pass
		v.pins = []string{tool}
	case v.pins == nil:
		v.pins = []string{v.Signature}
	}
	return v
}
