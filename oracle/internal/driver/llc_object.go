package driver

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/guest"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// CPUCode says how to make and run a CPU's code.
type CPUCode struct {
	Backend string
	// MayScale says that the processor may have scalable vectors, and use them for any program.
	MayScale bool
	// Machine returns an error that says why the code is not run.
	Machine func(context.Context) (*guest.Machine, error)
	// Build makes an object. Its error is as that of [Driver.Compile].
	Build guest.Compiler
	// BuildTrapless calls the harness for llvm.trap, which most machines make an illegal instruction.
	BuildTrapless guest.Compiler
	// Controls compile at another level, or with the other selector.
	Controls []Control
}

// Control is another way to compile.
type Control struct {
	Name  string
	Build guest.Compiler
}

// machines remembers what runs the code of each processor that an llc has compiled for.
type machines struct {
	// setUp is held while one is tried, which takes several processes.
	setUp sync.Mutex
	tried sync.Map // of machineResult
}

type machineResult struct {
	machine *guest.Machine
	err     error
}

func (all *machines) known(key string) (result machineResult) {
	if all != nil {
		stored, _ := all.tried.Load(key)
		result, _ = stored.(machineResult)
	}
	return result
}

func (all *machines) runs(key string) bool { return all.known(key).machine != nil }

// machineOptions returns all that decides what code runs on.
func (l *llc) machineOptions(m platform.Machine) []string {
	words := platform.ParseOptions(l.command.Args[1:]).OfMachine().Except("mtriple", "mcpu", "mattr").Words()
	for _, option := range [][2]string{{"mtriple", m.Triple}, {"mcpu", m.CPU}, {"mattr", strings.Join(m.Features, ",")}, {"target-abi", m.ABI}} {
		if option[1] != "" {
			words = append(words, "-"+option[0]+"="+option[1])
		}
	}
	return words
}

func (l *llc) machineKey(m platform.Machine) string {
	lengths := slices.DeleteFunc(l.options.Words(), func(word string) bool { return !vectorLength.MatchString(word) })
	return Join(append(l.machineOptions(m), lengths...))
}

var vectorLength = regexp.MustCompile(`vector-bits|^\d+$`)

func (l *llc) expectObject(o *Output, m platform.Machine) {
	switch known := l.machines.known(l.machineKey(m)); {
	case l.command.Confined:
		o.NotRun = "the command comes from a file; read it, and add --trust to run its code"
	case m.RegParm:
		o.NotRun = "the harness's routines take no arguments in registers; leave out -mregparm"
	case known.err != nil:
		o.NotRun = known.err.Error()
	default:
		o.Code, o.CPU = Object, CPUCode{Backend: m.Arch.Backend, MayScale: m.HasScalableVectors() || m.CPU != ""}
		if known.machine != nil {
			o.Profile.Layout = known.machine.Layout
		}
	}
}

func (l *llc) tryMachine(ctx context.Context) {
	if m := l.options.Machine(l.triple); l.expected(m).Code == Object {
		_, _ = l.machine(ctx, m) // which is remembered
	}
}

func (l *llc) machine(ctx context.Context, m platform.Machine) (*guest.Machine, error) {
	key := l.machineKey(m)
	if l.machines.known(key) == (machineResult{}) {
		l.machines.setUp.Lock()
		defer l.machines.setUp.Unlock()
	}
	result := l.machines.known(key)
	if result == (machineResult{}) {
		if result.machine, result.err = l.newMachine(child.Forking(ctx), m); result.err != nil {
			result.machine = nil
		}
		if ctx.Err() == nil {
			l.machines.tried.Store(key, result)
		}
	}
	return result.machine, result.err
}

var layoutLine = regexp.MustCompile(`target datalayout = "(.*)"`)

// newMachine has the harness compiled by an llc other than that under test, if one of its release has the backend.
func (l *llc) newMachine(ctx context.Context, m platform.Machine) (*guest.Machine, error) {
	tools, err := guest.FindTools(m.Arch.Guest, l.program, l.dialect)
	if err != nil {
		return nil, err
	}
	programs := []string{l.program}
	if stock := (tool{program: tools.StockLLC}); stock.program != "" && stock.askVersion(ctx) == nil && stock.dialect == l.dialect {
		programs = []string{stock.program, l.program}
	}
	for _, program := range programs {
		command := Command{Args: append([]string{program}, l.machineOptions(m)...), CPU: l.command.CPU}
		mir, _ := command.plus("-stop-after=verify").Output(ctx, []byte(trivial)) // no layout is the error
		line := layoutLine.FindSubmatch(mir)
		if line == nil {
			continue
		}
		layout, err := ir.ParseLayout(string(line[1]))
		if err != nil {
			return nil, err
		}
		return guest.New(ctx, guest.Config{
			Target: guest.Target{Guest: m.Arch.Guest, Layout: layout, Dialect: l.dialect}, Tools: tools, Options: l.machineKey(m),
			Compile: command.plus("-O1", "-filetype=obj").Output, Time: l.command.CPU,
		})
	}
	return nil, errors.New("llc does not tell its data layout")
}

func (l *llc) addBuilds(o *Output, m platform.Machine, job Job) {
	builder := func(l *llc, job Job) guest.Compiler {
		return func(ctx context.Context, module []byte) ([]byte, error) {
			object, err := l.run(ctx, l.commandFor(job).plus("-filetype=obj"), m, module)
			if err == nil && len(object) == 0 {
				err = errors.New(l.name + " wrote no code")
			}
			return object, err
		}
	}
	o.CPU.Machine = func(ctx context.Context) (*guest.Machine, error) { return l.machine(ctx, m) }
	unrecorded := Job{Timeout: job.Timeout}
	if !job.ForRun { // its assembly is what is recorded
		job = unrecorded
	}
	o.CPU.Build = builder(l, job)
	trapless, _ := l.plus("-trap-func=" + guest.Trap).(*llc)
	o.CPU.BuildTrapless = builder(trapless, unrecorded)
	control := func(name string, words ...string) {
		others := l.options.Without(platform.Passes).Except("global-isel", "global-isel-abort", "fast-isel", "opt-bisect-limit")
		other, _ := l.with(slices.Concat([]string{l.program}, others.Words(), words)).(*llc)
		o.CPU.Controls = append(o.CPU.Controls, Control{name, builder(other, unrecorded)})
	}
	level, globalISel := cmp.Or(l.options.Value("O"), "2"), l.options.IsOn("global-isel")
	if globalISel {
		control("with the other selector", "-O"+level, "-global-isel=false")
	}
	if level != "0" {
		control("at -O0", "-O0")
	} else {
		control("at -O2", "-O2")
	}
	if !globalISel && m.Arch.GlobalISel {
		control("with -global-isel", "-O"+level, "-global-isel", "-global-isel-abort=0")
	}
}
