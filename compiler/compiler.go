// Package compiler is the embedded compiler. It is correct unless a [Fault] is
// switched on.
package compiler

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/internal/amdgpu"
	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/internal/opt"
	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/verify"
)

// Options say how to compile.
type Options struct {
	Passes []string // of the optimiser; nil for [DefaultPasses]
	// Backend is one of [Backends], or empty for the optimiser alone.
	Backend string
	Faults  []string // names from [Faults], or "all"
}

// Backends returns the names of the backends.
func Backends() []string { return slices.Sorted(maps.Keys(backends)) }

// Compiler compiles modules, on any number of goroutines.
type Compiler struct {
	stages   []stage
	passes   int      // how many of the stages are the optimiser's
	backend  *backend // nil for none
	finishes bool     // no stage has been cut off
	faults   fault.Set
}

// New returns a compiler, or an error that names the unknown pass, backend or fault.
func New(options Options) (c *Compiler, err error) {
	if options.Passes == nil {
		options.Passes = DefaultPasses()
	}
	c = &Compiler{passes: len(options.Passes), backend: backends[options.Backend]}
	for _, name := range options.Passes {
		i := slices.IndexFunc(optimiser, func(s stage) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no pass %q; the passes are %s", name, strings.Join(names(optimiser), ", "))
		}
		c.stages = append(c.stages, optimiser[i])
	}
	if c.backend != nil {
		c.stages, c.finishes = append(c.stages, c.backend.stages...), true
	} else if options.Backend != "" {
		return nil, fmt.Errorf("there is no backend %q; the backends are %s", options.Backend, strings.Join(Backends(), ", "))
	}
	c.faults, err = faultSet(options.Faults)
	return c, err
}

func names(stages []stage) []string {
	list := make([]string, len(stages))
	for i, s := range stages {
		list[i] = s.name
	}
	return list
}

// Passes returns the optimiser's pipeline.
func (c *Compiler) Passes() []string { return names(c.stages[:c.passes]) }

// Stages returns the passes, and then those stages of the backend that leave IR.
func (c *Compiler) Stages() []string {
	return names(slices.DeleteFunc(slices.Clone(c.stages), func(s stage) bool { return s.machine }))
}

// Until returns a compiler that stops with the IR after the first n [Compiler.Stages].
func (c *Compiler) Until(n int) *Compiler {
	n = max(0, min(n, len(c.Stages())))
	return &Compiler{stages: c.stages[:n], passes: min(c.passes, n), backend: c.backend, faults: c.faults}
}

// FailureKind says how a pass failed.
type FailureKind uint8

// The ways in which a pass can fail.
const (
	Crashed     FailureKind = iota
	Hung                    // it used up its budget of work
	Invalid                 // the verifier refused its output
	Unsupported             // the module has what the backend does not take, which is no bug
)

// Failure is why there is no output: a bug that the compiler noticed itself, or
// an unsupported construct.
type Failure struct {
	Kind    FailureKind
	Pass    string
	Message string
	Rule    string // for Invalid, as in [verify.Error]
}

func (f *Failure) Error() string { return f.Pass + ": " + f.Message }

// Output is IR, or else assembly text.
type Output struct {
	Module   *ir.Module
	Assembly string

	suspects map[string]string
}

// Suspect returns the machine stage most likely at fault if a function's assembly is wrong.
func (o Output) Suspect(function string) string { return o.suspects[function] }

// Compile compiles a valid module, and leaves it unchanged. Its error is a [*Failure].
func (c *Compiler) Compile(m *ir.Module) (output Output, err error) {
	running := "prepare"
	defer func() {
		if r := recover(); r != nil {
			output, err = Output{}, failureOf(running, r)
		}
	}()
	u, entries := c.start(m.Clone())
	optimised := slices.DeleteFunc(slices.Clone(u.opt.Module.Funcs()), func(f *ir.Func) bool { return !u.opt.CanOptimise(f) })
	for i, s := range c.stages {
		funcs := entries
		if running = s.name; i < c.passes {
			funcs = optimised
		}
		for _, f := range funcs {
			if u.opt.Refill(f); !s.run(u, f) {
				continue
			}
			if broken, ok := errors.AsType[*verify.Error](verify.Checker{}.Func(u.opt.Module, f)); ok {
				return Output{}, &Failure{Kind: Invalid, Pass: s.name, Message: broken.Cause, Rule: broken.Rule}
			}
		}
	}
	if running = "print"; c.finishes {
		return c.backend.finish(u, entries), nil
	}
	return Output{Module: u.opt.Module}, nil
}

// start gives a module the backend's layout, and finds its entry points. A backend
// pays no heed to what pointers point to.
func (c *Compiler) start(m *ir.Module) (u *unit, entries []*ir.Func) {
	u = &unit{lower: &lower.Context{Module: m, Faults: c.faults}, code: map[*ir.Func]*amdgpu.Func{}}
	if b := c.backend; b != nil {
		header := m.Header()
		header.Layout, header.TypedPointers, u.lower.Target = b.layout(m), false, b.target
		m.SetHeader(header)
		if entries = slices.DeleteFunc(slices.Clone(m.Funcs()), func(f *ir.Func) bool { return f.IsDecl() || !b.isEntry(f) }); len(entries) == 0 {
			lower.Refuse("a module with no ", b.entries)
		}
	}
	u.opt = opt.NewContext(m, c.faults)
	return u, entries
}

func failureOf(stage string, recovered any) *Failure {
	switch r := recovered.(type) {
	case opt.OutOfBudget:
		return &Failure{Kind: Hung, Pass: stage, Message: "the pass does not finish"}
	case lower.Unsupported:
		return &Failure{Kind: Unsupported, Pass: stage, Message: "unsupported: " + string(r)}
	}
	return &Failure{Kind: Crashed, Pass: stage, Message: fmt.Sprint(recovered)}
}
