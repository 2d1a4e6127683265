package oracle

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"

	"github.com/irsift/irsift/compiler/ir/text"
)

// FirstBadPass names the pass at which a finding first shows, or returns "". It
// looks harder than [Target.Blame], and also into llc.
func (t *Target) FirstBadPass(ctx context.Context, v Verdict) string {
	if t.tool == "llc" {
		if pass, err := t.badMachinePass(ctx, v); err == nil {
			return fmt.Sprintf("%s (%s)", pass.name, pass.option)
		}
		if v.Kind == Miscompile {
			pass, _ := t.badOptionalPass(ctx, v)
			return pass
		}
	}
	if v = t.Blame(ctx, v); v.Pass != "" {
		return v.Pass
	}
	passes, prefix := t.stages(ctx, v.Case)
	if i := sort.Search(len(passes), func(i int) bool { return prefix(i+1).Judge(ctx, v.Case).Shows(v) }); i < len(passes) && v.Kind != Miscompile {
		return oneLine(passes[i])
	}
	return ""
}

// machinePass is one run of a pass in llc's pipeline.
type machinePass struct {
	name, option string
	instance     int
}

// point names the pass as -stop-before and -start-before take it.
func (p machinePass) point() string {
	if p.instance == 0 {
		return p.option
	}
	return p.option + "," + strconv.Itoa(p.instance)
}

var machineDump = regexp.MustCompile(`(?m)^# \*\*\* IR Dump Before (.*) \(([\w.-]+)\) \*\*\*`)

// machinePasses lists llc's passes from instruction selection on.
func (t *Target) machinePasses(ctx context.Context, c *Case) (passes []machinePass) {
	module := fmt.Appendf(nil, "target triple = %q\n%s", c.Module.Header().Triple, trivial)
	exit, _ := t.withOption("-print-before-all").command.run(ctx, module, false) // no passes is an answer too
	instances := map[string]int{}
	for _, m := range machineDump.FindAllStringSubmatch(string(exit.Stderr), -1) {
		// These two only look, and run wherever llc stops.
		if option := m[2]; option != "machineverifier" && option != "stack-frame-layout" {
			passes = append(passes, machinePass{oneLine(m[1]), option, instances[option]})
			instances[option]++
		}
	}
	return passes
}

func (t *Target) withOption(option string) *Target { return t.WithArgs(append(t.Args(), option)) }

func (t *Target) badMachinePass(ctx context.Context, v Verdict) (machinePass, error) {
	passes := t.machinePasses(ctx, v.Case)
	if len(passes) == 0 {
		return machinePass{}, errors.New("this llc does not name its passes, as it does from LLVM 13")
	}
	if v.Kind == Miscompile {
		name, instance := t.badOptionalPass(ctx, v)
		i := slices.IndexFunc(passes, func(p machinePass) bool { return (p.name == name || p.option == name) && p.instance == instance })
		if i < 0 {
			return machinePass{}, errors.New("no machine pass that llc can skip is at fault")
		}
		return passes[i], nil
	}
	fails := func(option string) bool { return t.withOption(option).Judge(ctx, v.Case).Shows(v) }
	// llc cannot stop at an analysis or an unregistered pass, so such a one answers for the next.
	stop := func(i int) int {
		for ; i < len(passes); i++ {
			// A backend may tie a pass of its own to the one that is named.
			ran := len(t.withOption("-stop-after="+passes[i].point()).machinePasses(ctx, v.Case))
			if ran == i+1 || ran == i+2 && ran < len(passes) {
				break
			}
		}
		return i
	}
	i := stop(sort.Search(len(passes), func(i int) bool {
		i = stop(i)
		return i == len(passes) || fails("-stop-after="+passes[i].point())
	}))
	switch {
	case i == len(passes):
		return machinePass{}, errors.New("llc fails only after the last pass that it can stop at")
	case !fails("-stop-before=" + passes[i].point()):
		return passes[i], nil
	case i == 0:
		return machinePass{}, errors.New("llc fails before instruction selection, where there is no MIR yet")
	}
	return machinePass{}, fmt.Errorf("llc fails in a pass before %s that it cannot stop at", passes[i].option)
}

var optionalPass = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on (.*)`)

// badOptionalPass finds the first pass without which llc's code is right, and which
// run of that pass on its function it is.
func (t *Target) badOptionalPass(ctx context.Context, v Verdict) (name string, instance int) {
	upTo := func(n int) *Target { return t.withOption(fmt.Sprint("-opt-bisect-limit=", n)) }
	exit, _ := upTo(1<<30).command.run(ctx, text.Append(nil, v.Case.Module), false)
	passes := optionalPass.FindAllStringSubmatch(string(exit.Stderr), -1)
	n := sort.Search(len(passes)+1, func(n int) bool { return upTo(n).Judge(ctx, v.Case).Kind == Miscompile })
	if n == 0 || n > len(passes) {
		return "", 0
	}
	bad := passes[n-1]
	for _, earlier := range passes[:n-1] {
		if slices.Equal(earlier[1:], bad[1:]) {
			instance++
		}
	}
	return oneLine(bad[1]), instance
}

// MIR returns a finding's case as it reaches llc's first bad pass, and a command
// that has been seen to show the failure on it from stdin. For a miscompile the
// command has only been seen to run.
func (t *Target) MIR(ctx context.Context, v Verdict) (mir []byte, command []string, err error) {
	if t.tool != "llc" {
		return nil, nil, errors.New("only a finding of llc has MIR")
	}
	pass, err := t.badMachinePass(ctx, v)
	if err != nil {
		return nil, nil, err
	}
	if mir, err = t.withOption("-stop-before="+pass.point()).command.Output(ctx, text.Append(nil, v.Case.Module)); err != nil {
		return nil, nil, err
	}
	var seen Verdict
	// Some passes need state that MIR does not hold, or cannot be run alone.
	for _, option := range []string{"-run-pass=" + pass.option, "-start-before=" + pass.point()} {
		replay := t.withOption(option).command
		replay.Args = append(replay.Args, "-x=mir")
		if seen, err = replay.Judge(ctx, mir); err != nil || seen.Shows(v) || v.Kind == Miscompile && seen.Kind == Pass {
			return mir, replay.Args, err
		}
	}
	return nil, nil, fmt.Errorf("the MIR from before %s does not show the failure when llc reads it back; it gives %s %s", pass.option, seen.Kind, seen.Title)
}
