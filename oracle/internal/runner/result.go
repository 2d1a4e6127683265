package runner

import (
	"context"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/guest"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// Result says what was compared of one case, and what differed.
type Result struct {
	Functions []Function
	Mismatch  *Mismatch
	// NotRun, if not empty, says why none of a backend's code was run, and what would make it run.
	NotRun string
	// Reached is nil unless the runner has chosen the inputs, and follows blocks.
	Reached Reached
	// Panic, if not empty, is an error of irsift's own that cost an input.
	Panic string
}

// Function counts the inputs of one function. One is compared if the source gives
// something determined on it, and the output has been held to that.
type Function struct {
	Name             string
	Inputs, Compared int
	// Free counts the inputs on which the output ran well, but any result would have been right.
	Free int
	// Reason says why most of the others were not compared.
	Reason Reason
}

// Reason says why some inputs were not compared.
type Reason struct {
	Text   string
	Inputs int
	// Ours says that irsift cannot run them, where otherwise the source has no defined result.
	Ours bool
	// Chose says that a run failed on a way that depends on free choices, and so may be no real one.
	Chose bool
}

// Mismatch is an input on which the output does what the source cannot.
type Mismatch struct {
	interp.Difference
	Func  *ir.Func
	Input interp.Input
	// Earlier are the inputs on which a machine has called Func before.
	Earlier []interp.Input
	// Steps are those that the source took. Doubtful is as in its [interp.Outcome].
	Steps    int64
	Doubtful bool
	// At is the instruction of the output that has undefined behaviour, and Listing its assembly.
	At, Listing string
	// Suspect is a guess at the stage that is at fault, or "".
	Suspect string
	// Control says how the same code fares when it is compiled otherwise.
	Control string
	// Program, if not nil, makes one that shows it with no irsift.
	Program func(context.Context) (guest.Program, error)
}

// Total adds up the functions, and returns the commonest of their reasons.
func (r *Result) Total() (total Function) {
	var reasons reasons
	for _, f := range r.Functions {
		total.Inputs += f.Inputs
		total.Compared += f.Compared
		total.Free += f.Free
		reasons.add(f.Reason)
	}
	total.Reason = reasons.commonest
	return total
}

type reasons struct {
	inputs    map[string]int
	commonest Reason
}

func (r *reasons) add(reason Reason) {
	if reason.Inputs == 0 {
		return
	}
	if r.inputs == nil {
		r.inputs = map[string]int{}
	}
	r.inputs[reason.Text] += reason.Inputs
	reason.Inputs = r.inputs[reason.Text]
	if reason.Inputs > r.commonest.Inputs {
		r.commonest = reason
	}
}

// observation is what one input showed: a reason, or a mismatch, or else a yield.
type observation struct {
	reason   Reason
	mismatch *Mismatch
	yield    interp.Yield
	steps    int64 // that it cost the interpreter
	panic    string
}

// cannotRun is the observation of an input that irsift cannot run.
func cannotRun(why string) observation {
	return observation{reason: Reason{Text: why, Inputs: 1, Ours: true}}
}

// undetermined is the observation of an input on which the source has no one result.
func undetermined(why string) observation {
	return observation{reason: Reason{Text: "the source: " + why, Inputs: 1}}
}

// unfinished is the observation of a run, of "the source" or "the output", that did not end as needed.
func unfinished(side string, o *interp.Outcome) observation {
	seen := cannotRun(side + ": " + o.Result())
	seen.reason.Ours = o.End == interp.Unsupported || o.End == interp.OutOfSteps
	seen.reason.Chose = o.End == interp.Chose || o.Forked()
	if strings.HasPrefix(o.Why, interp.InternalError) {
		seen.panic = o.Why
	}
	return seen
}

// differs is the observation of a difference from a run of the source.
func differs(d *interp.Difference, source *interp.Outcome) observation {
	return observation{mismatch: &Mismatch{Difference: *d, Steps: source.Steps, Doubtful: source.Doubtful}}
}

// Why an input is not compared, though both sides ran.
const (
	allFree  = "all that it gives is poison, a free choice, or out of the runner's sight"
	doubtful = "it reads uninitialised memory, or branches on a free choice"
)

// longRuns bounds the work on one function, in runs that reach their step limit.
const longRuns = 32

// observer calls a function of the source, and its twin in the output.
type observer func(*ir.Func, interp.Input) observation

// compare observes each trial on each of its inputs, up to the first mismatch.
func compare(ctx context.Context, c *Case, trials []Trial, observe observer) (r Result) {
	for _, t := range trials {
		if r.Mismatch != nil {
			break
		}
		count := counter{Function: Function{Name: t.Func.Name()}}
		if t.Inputs == nil {
			count.add(cannotRun("unsupported: @" + t.Func.Name() + " takes " + interp.RefusedParam(c.Module, t.Func)))
			r.Functions = append(r.Functions, count.finish())
			continue
		}
		budget := longRuns * c.StepLimit(t.Func)
		for input := range t.Inputs {
			if budget < 0 || ctx.Err() != nil {
				break
			}
			seen := observe(t.Func, input)
			budget -= seen.steps
			if c.countsFree {
				seen.yield = interp.Determined
			}
			count.add(seen)
			if seen.panic != "" {
				r.Panic = seen.panic
			}
			if seen.mismatch != nil {
				r.Mismatch = seen.mismatch
				r.Mismatch.Func, r.Mismatch.Input = t.Func, input
				break
			}
		}
		if count.Inputs == 0 {
			count.add(undetermined(interp.OutOfSteps.String() + ": " + interp.OutOfTime))
		}
		r.Functions = append(r.Functions, count.finish())
	}
	return r
}

// counter counts the observations of one function.
type counter struct {
	Function
	idle    int // inputs on which the source does nothing
	reasons reasons
}

func (c *counter) add(seen observation) {
	c.Inputs++
	switch {
	case seen.reason.Inputs > 0:
		c.reasons.add(seen.reason)
	case seen.mismatch != nil || seen.yield == interp.Determined:
		c.Compared++
	case seen.yield == interp.OnlyFree:
		c.Free++
	default:
		c.idle++
	}
}

// finish counts it as a comparison that the output does nothing where the source does
// nothing. But that alone is no pass for a function whose real work is all free.
func (c *counter) finish() Function {
	if c.Compared == 0 && c.Free > 0 {
		c.Free += c.idle
	} else {
		c.Compared += c.idle
	}
	c.reasons.add(Reason{Text: "the source: " + allFree, Inputs: c.Free})
	c.Reason = c.reasons.commonest
	return c.Function
}

// orCompiledOnly is for a backend. If a file brings no inputs and irsift cannot run it on
// chosen ones, the backend has compiled it, and that is all that can be asked.
func (r Result) orCompiledOnly(c *Case) Result {
	total := r.Total()
	if total.Compared == 0 && total.Reason.Ours && len(c.Inputs) == 0 && r.Panic == "" {
		r.NotRun = total.Reason.Text
	}
	return r
}
