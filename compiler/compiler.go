// Package compiler is the embedded compiler. It is correct unless a [Fault] is
// switched on.
package compiler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/internal/opt"
	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/verify"
)

// passes holds every pass. Each reports whether it changed the function.
var passes = map[string]func(*opt.Context, *ir.Func) bool{
	"inline":      opt.Inline,
	"sroa":        opt.SROA,
	"constprop":   opt.ConstProp,
	"instcombine": opt.InstCombine,
	"gepcanon":    opt.CanonicaliseGEPs,
	"simplifycfg": opt.SimplifyCFG,
	"cse":         opt.CSE,
	"licm":        opt.LICM,
	"dse":         opt.DSE,
	"dce":         opt.DCE,
}

// DefaultPasses returns the pipeline that runs when none is named.
func DefaultPasses() []string {
	return []string{
		"inline", "gepcanon", "sroa", "constprop", "instcombine", "simplifycfg", "cse", "licm", "instcombine", "dse", "dce",
	}
}

// Options say how to compile.
type Options struct {
	Passes []string // nil for [DefaultPasses]
	Faults []string // names from [Faults], or "all"
}

// Compiler compiles modules, on any number of goroutines.
type Compiler struct {
	passes []string
	faults opt.FaultSet
}

// New returns a compiler, or an error that names the unknown pass or fault.
func New(options Options) (*Compiler, error) {
	c := &Compiler{passes: slices.Clone(options.Passes)}
	if c.passes == nil {
		c.passes = DefaultPasses()
	}
	for _, name := range c.passes {
		if passes[name] == nil {
			known := slices.Compact(slices.Sorted(slices.Values(DefaultPasses())))
			return nil, fmt.Errorf("there is no pass %q; the passes are %s", name, strings.Join(known, ", "))
		}
	}
	var err error
	c.faults, err = faultSet(options.Faults)
	return c, err
}

// Passes returns the compiler's pipeline.
func (c *Compiler) Passes() []string { return slices.Clone(c.passes) }

// FailureKind says how a pass failed.
type FailureKind uint8

// The ways in which a pass can fail.
const (
	Crashed FailureKind = iota
	Hung                // it used up its budget of work
	Invalid             // the verifier refused its output
)

// Failure is a bug of the compiler that it noticed itself.
type Failure struct {
	Kind    FailureKind
	Pass    string
	Message string
	Rule    string // for Invalid, as in [verify.Error]
}

func (f *Failure) Error() string { return f.Pass + ": " + f.Message }

// Compile returns an optimised copy of a valid module, or a [*Failure].
func (c *Compiler) Compile(m *ir.Module) (*ir.Module, error) {
	m = m.Clone()
	context := opt.NewContext(m, c.faults)
	funcs := slices.DeleteFunc(slices.Clone(m.Funcs()), func(f *ir.Func) bool { return !context.CanOptimise(f) })
	for _, name := range c.passes {
		for _, f := range funcs {
			if failure := run(context, name, f); failure != nil {
				return nil, failure
			}
		}
	}
	return m, nil
}

func run(context *opt.Context, name string, f *ir.Func) (failure *Failure) {
	defer func() {
		switch r := recover(); r.(type) {
		case nil:
		case opt.OutOfBudget:
			failure = &Failure{Kind: Hung, Pass: name, Message: "the pass does not finish"}
		default:
			failure = &Failure{Kind: Crashed, Pass: name, Message: fmt.Sprint(r)}
		}
	}()
	context.Refill(f)
	if !passes[name](context, f) {
		return nil
	}
	if broken, ok := errors.AsType[*verify.Error](verify.Checker{}.Func(context.Module, f)); ok {
		return &Failure{Kind: Invalid, Pass: name, Message: broken.Cause, Rule: broken.Rule}
	}
	return nil
}
