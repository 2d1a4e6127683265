package oracle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/irsift/irsift/oracle/internal/crash"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/plain"
)

// FirstBadPass names the pass at which a finding first shows, or returns "". It
// looks harder than [Target.Blame], and also into llc.
func (t *Target) FirstBadPass(ctx context.Context, v Verdict) string {
	if backend, ok := t.driver.(driver.MachineStaged); ok {
		pass, err := t.badMachinePass(ctx, backend, v)
		if err == nil {
			return fmt.Sprintf("%s (%s)", pass.Name, pass.Option)
		}
	}
	if v = t.Blame(ctx, v); v.Kind == Miscompile {
		v, _ = t.acquit(ctx, v)
	}
	if v.Pass != "" || v.Kind == Miscompile {
		return v.Pass
	}
	stages := t.stages(ctx, v.Case)
	first := t.firstBad(ctx, v.Case, stages, func(seen Verdict) bool { return seen.Shows(v) })
	if first < 0 {
		return ""
	}
	return plain.Line(stages.Passes[first].Name)
}

func (t *Target) badMachinePass(ctx context.Context, backend driver.MachineStaged, v Verdict) (driver.MachinePass, error) {
	job := t.job(v.Case.Module)
	passes := backend.MachinePasses(ctx, job)
	if len(passes) == 0 {
		return driver.MachinePass{}, errors.New("this llc does not name its passes, as it does from LLVM 13")
	}
	if v.Kind == Miscompile { // which only a run of finished code shows
		return t.badOptionalPass(ctx, passes, v)
	}
	fails := func(d driver.Driver) bool { return t.with(d).Judge(ctx, v.Case).Shows(v) }
	// llc cannot stop at an analysis or an unregistered pass, so such a one answers for the next.
	nextStop := func(i int) int {
		for ; i < len(passes); i++ {
			// A backend may tie a pass of its own to the one that is named.
			ran := len(backend.StopAfter(passes[i]).MachinePasses(ctx, job))
			if ran == i+1 || ran == i+2 && ran < len(passes) {
				break
			}
		}
		return i
	}
	i := nextStop(sort.Search(len(passes), func(i int) bool {
		i = nextStop(i)
		return i == len(passes) || fails(backend.StopAfter(passes[i]))
	}))
	switch {
	case i == len(passes):
		return driver.MachinePass{}, errors.New("llc fails only after the last pass that it can stop at")
	case !fails(backend.StopBefore(passes[i])):
		return passes[i], nil
	case i == 0:
		return driver.MachinePass{}, errors.New("llc fails before instruction selection, where there is no MIR yet")
	}
	return driver.MachinePass{}, fmt.Errorf("llc fails in a pass before %s that it cannot stop at", passes[i].Option)
}

// badOptionalPass finds the first of a backend's passes without which its code is right.
func (t *Target) badOptionalPass(ctx context.Context, passes []driver.MachinePass, v Verdict) (driver.MachinePass, error) {
	stages := t.stages(ctx, v.Case)
	first := t.firstBad(ctx, v.Case, stages, func(seen Verdict) bool { return seen.Kind == Miscompile })
	if first >= 0 {
		bad, instance := stages.Passes[first], 0
		for _, earlier := range stages.Passes[:first] {
			if earlier == bad {
				instance++
			}
		}
		i := slices.IndexFunc(passes, func(p driver.MachinePass) bool {
			return (crash.PassName(p.Name) == bad.Name || p.Option == bad.Name) && p.Instance == instance
		})
		if i >= 0 {
			return passes[i], nil
		}
	}
	return driver.MachinePass{}, errors.New("no machine pass that llc can skip is at fault")
}

// MIR returns a finding's case as it reaches llc's first bad pass, and a command
// that has been seen to show the failure on it from stdin. For a miscompile the
// command has only been seen to run.
func (t *Target) MIR(ctx context.Context, v Verdict) (mir []byte, command []string, err error) {
	backend, ok := t.driver.(driver.MachineStaged)
	if !ok {
		return nil, nil, errors.New("only a finding of llc has MIR")
	}
	pass, err := t.badMachinePass(ctx, backend, v)
	if err != nil {
		return nil, nil, err
	}
	mir, replays, err := backend.Snapshot(ctx, t.job(v.Case.Module), pass)
	if err != nil {
		return nil, nil, err
	}
	var seen Verdict
	for _, replay := range replays {
		seen, err = judgeCommand(ctx, replay, mir)
		if err != nil || seen.Shows(v) || v.Kind == Miscompile && seen.Kind == Pass {
			return mir, replay.Args, err
		}
	}
	return nil, nil, fmt.Errorf("the MIR from before %s does not show the failure when llc reads it back; it gives %s: %s", pass.Option, seen.Kind, seen.Title)
}
