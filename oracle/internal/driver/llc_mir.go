package driver

import (
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/plain"
)

// MachineStaged is a driver that can stop at any pass on machine code, and start there again.
type MachineStaged interface {
	Driver
	// MachinePasses lists the passes from instruction selection on, for the machine of a job.
	MachinePasses(ctx context.Context, job Job) []MachinePass
	// IRAfter returns a job's module after the last run of a pass on IR. It returns nil for any other pass.
	IRAfter(ctx context.Context, job Job, pass string) *ir.Module
	StopBefore(pass MachinePass) MachineStaged
	StopAfter(pass MachinePass) MachineStaged
	// Snapshot returns a job's MIR before a pass, and commands that may run the pass on it from stdin.
	Snapshot(ctx context.Context, job Job, pass MachinePass) (mir []byte, replays []Command, err error)
}

// MachinePass is one run of a pass in a backend's pipeline.
type MachinePass struct {
	// Name is its description, and Option its name on a command line.
	Name, Option string
	// Instance counts its earlier runs.
	Instance int
}

// point names the pass as -stop-before and -start-before take it.
func (p MachinePass) point() string {
	if p.Instance == 0 {
		return p.Option
	}
	return p.Option + "," + strconv.Itoa(p.Instance)
}

var machineDump = regexp.MustCompile(`(?m)^# \*\*\* IR Dump Before (.*) \(([\w.-]+)\) \*\*\*`)

func (l *llc) MachinePasses(ctx context.Context, job Job) (passes []MachinePass) {
	module := fmt.Appendf(nil, "target triple = %q\n%s", job.Module.Header().Triple, trivial)
	exit, _ := l.command.plus("-print-before-all").within(job.Timeout).Run(ctx, module, false) // no passes is an answer too
	instances := map[string]int{}
	for _, m := range machineDump.FindAllStringSubmatch(string(exit.Stderr), -1) {
		// These two only look, and run wherever llc stops.
		if option := m[2]; option != "machineverifier" && option != "stack-frame-layout" {
			passes = append(passes, MachinePass{plain.Line(m[1]), option, instances[option]})
			instances[option]++
		}
	}
	return passes
}

func (l *llc) StopBefore(pass MachinePass) MachineStaged {
	return l.plus("-stop-before=" + pass.point()).(*llc)
}
func (l *llc) StopAfter(pass MachinePass) MachineStaged {
	return l.plus("-stop-after=" + pass.point()).(*llc)
}

func (l *llc) Snapshot(ctx context.Context, job Job, pass MachinePass) (mir []byte, replays []Command, err error) {
	with := func(option string) Command { return l.plus(option).(*llc).command.within(job.Timeout) }
	mir, err = with("-stop-before="+pass.point()).Output(ctx, text.Append(nil, job.Module))
	// Some passes need state that MIR does not hold, or cannot be run alone.
	return mir, []Command{with("-run-pass=" + pass.Option).plus("-x=mir"), with("-start-before=" + pass.point()).plus("-x=mir")}, err
}
