package driver

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/crash"
	"github.com/irsift/irsift/oracle/internal/plain"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// tools makes the driver of each of LLVM's tools, by how its program's name starts.
var tools map[string]func(tool) Tunable

// init breaks the cycle between the table and the drivers' variants.
func init() { tools = map[string]func(tool) Tunable{"opt": newOpt, "llc": newLLC, "lli": newLLI} }

// tool is what the drivers of opt, llc and lli share.
type tool struct {
	name    string
	program string
	// options are the user's, without those about files: the module is on stdin, and text comes out.
	options platform.Options
	// command is what runs, with the words that the driver adds.
	command Command
	// inFocus has a pipeline for each pass that random ones must include.
	inFocus []string
	installed
}

// installed is what a probe learns, and variants with other options keep.
type installed struct {
	dialect  ir.Dialect
	version  string
	triple   string // for a module that has none
	layout   *ir.Layout
	baseline baseline
	// These are opt's. layouts has an *ir.Layout for each other triple that a mix has tried.
	passes  *passList
	layouts *sync.Map
	// machines is llc's.
	machines *machines
}

// with returns the tool's driver for a command line.
func (t tool) with(args []string) Tunable {
	t.program, t.options = args[0], platform.ParseOptions(args[1:]).Without(platform.File)
	t.command.Args = t.Args()
	return tools[t.name](t)
}

func (t *tool) Args() []string                 { return slices.Concat([]string{t.program}, t.options.Words()) }
func (t *tool) WithArgs(args []string) Tunable { return t.with(args) }
func (t *tool) String() string                 { return Join(t.Args()) }
func (t *tool) Command() Command               { return t.command }
func (t *tool) Version(context.Context) string { return t.version }

func (t *tool) plus(option string) Tunable { return t.with(append(t.Args(), option)) }

func (t *tool) Like(spec string) Driver {
	args, err := Split(spec)
	if err != nil || len(args) == 0 {
		return nil
	}
	return t.with(append([]string{t.program}, args[1:]...))
}

func (t *tool) Check(ctx context.Context) error { return t.baseline.check(ctx, t.command) }

func (t *tool) Accepts(ctx context.Context) bool {
	exit, err := t.command.Run(child.Forking(ctx), []byte(t.baseline.module), false)
	return err == nil && exit.OK() && (len(exit.Stderr) == 0 || string(exit.Stderr) == t.baseline.noise)
}

var (
	versionLine = regexp.MustCompile(`LLVM version ((\d+)\S*)`)
	tripleLine  = regexp.MustCompile(`Default target: (\S+)`)
)

// askVersion learns what --version tells.
func (t *tool) askVersion(ctx context.Context) error {
	about, err := Command{Args: []string{t.program, "--version"}}.Output(ctx, nil)
	if m := versionLine.FindSubmatch(about); m != nil {
		release, _ := strconv.Atoi(string(m[2]))
		t.dialect, t.version = min(ir.Dialect(release), ir.NewestDialect), plain.Line("LLVM "+string(m[1]))
	}
	t.triple = "unknown"
	if m := tripleLine.FindSubmatch(about); m != nil {
		t.triple = string(m[1])
	}
	return err
}

// backendProfile is where the profile for a machine starts.
func (t *tool) backendProfile(m platform.Machine) Profile {
	return Profile{
		Dialect: t.dialect, Layout: m.Arch.Layout, Arch: m.Arch.Name, Scalable: m.HasScalableVectors(),
		Hosted: m.Arch.Hosted, BFloat: m.Arch.BFloat, X87: m.Arch.X87, CPU: m.Arch.Guest.IsRun(), VAArg: m.Arch.Guest.VAArg,
	}
}

var bisectLine = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on (.*)`)

func bisectLimit(n int) string { return fmt.Sprint("-opt-bisect-limit=", n) }

// optionalStages lists the passes that -opt-bisect-limit can skip.
func (t *tool) optionalStages(ctx context.Context, job Job) Stages {
	// A run that fails has still named the passes up to there.
	exit, _ := t.command.plus(noLimit).within(job.Timeout).Run(ctx, text.Append(nil, job.Module), false)
	return Stages{HasRequired: true, Passes: stagesIn(exit.Stderr), UpTo: func(n int) Driver { return t.plus(bisectLimit(n)) }}
}

func stagesIn(stderr []byte) (passes []Stage) {
	for _, m := range bisectLine.FindAllStringSubmatch(string(stderr), -1) {
		passes = append(passes, Stage{crash.PassName(m[1]), m[2]})
	}
	return passes
}
