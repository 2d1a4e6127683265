package runner

import (
	"context"
	"iter"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/inputs"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/native"
)

// A machine that is not ours cannot be asked for one call at a time. So each source is run first,
// and the inputs on which it is well defined become records (see package native), for one process to run.

// plan is what the sources of one case gave, in the order in which compare asks.
type plan struct {
	trials []Trial
	calls  []plannedCall
}

// plannedCall is one input. It is run only if it has a record.
type plannedCall struct {
	native.Call
	seen observation // so far
	// source is the run of the function, and want that of its thunk in wrapped.
	source, want *interp.Outcome
	wrapped      *interp.Program
	start        int // where its results are, among those of all calls
}

// forMachine returns a module that may be added to.
func forMachine(m *ir.Module, layout *ir.Layout, typedPointers bool) *ir.Module {
	m, header := m.Fork(), m.Header()
	header.Layout, header.TypedPointers = layout, header.TypedPointers || typedPointers
	m.SetHeader(header)
	return m
}

// planner adds thunks to the module that has the functions of all cases.
type planner struct {
	module *ir.Module
	// everyFunction says that @main does not stand for the others.
	everyFunction bool
	// vscales, if not nil, gives inputs the lengths of vector at which they are to run.
	vscales func(*interp.Program, Trial) iter.Seq[interp.Input]
	// mostPrinting is how many calls of a function may write to stdout or exit.
	mostPrinting int
}

func (p planner) load(m *ir.Module) *interp.Program {
	if p.vscales != nil {
		return interp.Load(m, interp.Every).TakeVScale()
	}
	return interp.Load(m, interp.Every)
}

func (p planner) plan(c *Case) *plan {
	own := forMachine(c.Module, p.module.Layout(), p.module.Header().TypedPointers)
	source := p.load(own)
	planned := new(plan)
	if p.everyFunction {
		planned.trials = c.everyTrial(source, inputs.Tame)
	} else {
		planned.trials = c.Trials(source)
	}
	for i, t := range planned.trials {
		if t.Inputs == nil {
			continue
		}
		wrapped := own.Fork()
		thunk, err := native.NewThunk(wrapped, t.Func)
		if err != nil { // one input stands for them all
			planned.trials[i].Inputs = slices.Values([]interp.Input{{}})
			planned.calls = append(planned.calls, plannedCall{seen: cannotRun(err.Error())})
			continue
		}
		p.add(wrapped)
		if p.vscales != nil {
			t.Inputs = p.vscales(source, t)
		}
		var chosen []interp.Input
		program, budget, printing := p.load(wrapped), longRuns*c.StepLimit(t.Func), 0
		for input := range t.Inputs {
			// In a record the buffers are one object, so their bounds are checked by a run apart.
			outcome := source.Run(t.Func, input, interp.Options{Steps: c.StepLimit(t.Func)})
			call := planCall(outcome, program, thunk, input)
			if call.prints() {
				if printing++; printing > p.mostPrinting {
					call = plannedCall{seen: cannotRun("unsupported: a function that writes to stdout or exits")}
				}
			}
			chosen, planned.calls = append(chosen, input), append(planned.calls, call)
			if budget -= outcome.Steps; budget < 0 {
				break
			}
		}
		planned.trials[i].Inputs = slices.Values(chosen)
	}
	return planned
}

func (p planner) add(wrapped *ir.Module) {
	for _, g := range wrapped.Globals() {
		p.module.PutGlobal(g)
	}
	for _, f := range wrapped.Funcs() {
		p.module.PutFunc(f)
	}
}

func planCall(source *interp.Outcome, wrapped *interp.Program, thunk *native.Thunk, input interp.Input) plannedCall {
	switch {
	case !source.Finished():
		return plannedCall{seen: unfinished("the source", source)}
	case source.End != interp.Returned && source.End != interp.Exited:
		return plannedCall{seen: cannotRun("unsupported: a function that does not return")}
	case (len(source.Stdout) > 0 || source.End == interp.Exited) && !source.Determined():
		return plannedCall{seen: undetermined("what it prints depends on a free choice")}
	case source.Doubtful: // one run covers only one way of a branch
		return plannedCall{seen: undetermined(doubtful)}
	}
	record, err := thunk.Record(wrapped, input)
	if err != nil {
		return plannedCall{seen: cannotRun(err.Error())}
	}
	want := wrapped.Run(thunk.Func, record.Input(), interp.Options{Steps: outputSteps(source.Steps)})
	switch {
	case want.End != source.End:
		return plannedCall{seen: unfinished("the source", want)}
	case want.Doubtful:
		return plannedCall{seen: undetermined("it branches on an address")}
	}
	yield := source.Yield(input, interp.View{})
	if len(source.Stdout) == 0 && want.Yield(record.Input(), interp.View{}) == interp.OnlyFree { // in a record, addresses are free too
		yield = interp.OnlyFree
	}
	return plannedCall{Call: native.Call{Thunk: thunk, Record: record}, seen: observation{yield: yield}, source: source, want: want, wrapped: wrapped}
}

func (call *plannedCall) prints() bool {
	return call.want != nil && (len(call.want.Stdout) > 0 || call.want.End == interp.Exited)
}

// compare asks observe about each call that has been run.
func (p *plan) compare(ctx context.Context, c *Case, observe func(*plannedCall) observation) Result {
	next, earlier := 0, map[*ir.Func][]interp.Input{}
	return compare(ctx, c, p.trials, func(f *ir.Func, input interp.Input) observation {
		call := &p.calls[next]
		if next++; call.want == nil {
			return call.seen
		}
		seen := observe(call)
		if seen.mismatch != nil {
			seen.mismatch.Earlier = earlier[f]
		}
		earlier[f] = append(earlier[f], input)
		return seen
	})
}

// compare holds the record that a machine has left to the interpreter's.
func (call *plannedCall) compare(record []byte) observation {
	d, offset := call.want.CompareBuffer(0, record)
	if d == nil {
		return call.seen
	}
	d.Where = call.Record.Where(offset)
	return differs(d, call.source)
}
