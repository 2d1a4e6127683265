package oracle

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/irsift/irsift/compiler"
	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/oracle/internal/gcn"
	"github.com/irsift/irsift/oracle/internal/interp"
)

const (
	embeddedOpt  = "embedded:opt"
	filterPrefix = "filter:"
)

// Target is a compiler under test. It serves any number of goroutines.
type Target struct {
	spec     string
	tool     string // embeddedOpt, "opt", "llc" or "filter"
	options  Options
	embedded *compiler.Compiler
	command  Command
	args     []string // of an opt or llc, as the user gave them
	profile  Profile
	gpu      *gpu // for an llc whose output can be run
	record   *record
}

// record is shared by a target and its variants.
type record struct{ toolTime, judged, failed atomic.Int64 }

// DefaultTargets returns what is tested when no target is named: the embedded
// compiler, or a mix of pipelines if tools were chosen.
func DefaultTargets(tools Tools) []string {
	if tools == "" {
		return []string{embeddedOpt}
	}
	return []string{"opt -O2", "opt -O3", "opt -O1", "opt -passes=instcombine", "opt -passes=sroa,gvn,dse,simplifycfg", "llc -O2"}
}

// NewTarget sets up a target, and tries it on a trivial module. A missing tool,
// or an option that it refuses, is an error here and never a finding later.
func NewTarget(ctx context.Context, spec string, options Options) (*Target, error) {
	t := &Target{options: options, record: new(record)}
	err := t.configure(strings.TrimSpace(spec))
	if err == nil {
		err = t.probe(ctx)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Target) configure(spec string) (err error) {
	t.spec = spec
	if strings.HasPrefix(spec, "embedded") {
		return t.configureEmbedded()
	}
	args := []string{"bash", "-o", "pipefail", "-c", strings.TrimPrefix(spec, filterPrefix)}
	if t.tool = "filter"; !strings.HasPrefix(spec, filterPrefix) {
		if args, err = SplitCommand(spec); err != nil {
			return err
		}
		if len(args) == 0 || baseTool(args[0]) != "opt" && baseTool(args[0]) != "llc" {
			return fmt.Errorf("there is no target %q; give %s, an opt or llc command, or filter:COMMAND", spec, embeddedOpt)
		}
		t.tool = baseTool(args[0])
	} else if t.options.Untrusted {
		return fmt.Errorf("the file asks to run %q; read the command, and add --trust to run it", spec)
	}
	if t.command, err = NewCommand(args, t.options); err == nil && t.tool != "filter" {
		t.setArgs(t.command.Args)
	}
	return err
}

func (t *Target) configureEmbedded() (err error) {
	options := compiler.Options{Faults: t.options.Faults}
	if list, ok := strings.CutPrefix(t.spec, embeddedOpt+":"); ok {
		options.Passes = strings.Split(list, ",")
	} else if t.spec != embeddedOpt {
		return fmt.Errorf("there is no target %q; the embedded one is %s", t.spec, embeddedOpt)
	}
	t.tool = embeddedOpt
	t.embedded, err = compiler.New(options)
	return err
}

var (
	outputOption     = regexp.MustCompile(`^(--?(S|disable-output|o=.*|filetype=.*)|-|\{\})$`)
	plainInstCombine = regexp.MustCompile(`([=,(]|^)instcombine([,)]|$)`)
)

// setArgs builds the command that is run from the one that the user typed.
func (t *Target) setArgs(args []string) {
	t.args = nil
	for i := 0; i < len(args); i++ {
		if args[i] == "-o" {
			i++
		} else if !outputOption.MatchString(args[i]) {
			t.args = append(t.args, args[i])
		}
	}
	t.spec, t.command.Args = JoinCommand(t.args), slices.Clone(t.args)
	if t.tool == "llc" {
		t.gpu = gpuOf(t.args)
		if !slices.ContainsFunc(t.args, func(arg string) bool { return strings.Contains(arg, "verify-machineinstrs") }) {
			t.command.Args = append(t.command.Args, "-verify-machineinstrs")
		}
		return
	}
	t.command.Args = append(t.command.Args, "-S")
	// From LLVM 18 a plain instcombine aborts unless one round is enough.
	for i, arg := range t.command.Args {
		for t.profile.Dialect >= 18 && plainInstCombine.MatchString(arg) {
			arg = plainInstCombine.ReplaceAllString(arg, "${1}instcombine<no-verify-fixpoint>$2")
			t.command.Args[i] = arg
		}
	}
}

// Args returns the words of an opt or llc target, and otherwise nil.
func (t *Target) Args() []string { return slices.Clone(t.args) }

// WithArgs returns an opt or llc target with other options, untried.
func (t *Target) WithArgs(args []string) *Target {
	variant := *t
	variant.setArgs(args)
	return &variant
}

// Passes returns the pipeline of the embedded target, and otherwise nil.
func (t *Target) Passes() []string {
	if t.embedded == nil {
		return nil
	}
	return t.embedded.Passes()
}

// WithPasses returns the embedded target with some of its [Target.Passes].
func (t *Target) WithPasses(passes []string) (*Target, error) {
	variant := *t
	return &variant, variant.configure(embeddedOpt + ":" + strings.Join(passes, ","))
}

// WithTimeout returns the target with another limit on one run of its tool.
func (t *Target) WithTimeout(timeout time.Duration) *Target {
	variant := *t
	variant.command.Timeout = timeout
	return &variant
}

// String returns the target as --target takes it.
func (t *Target) String() string { return t.spec }

// Faults returns the faults that are on in the target.
func (t *Target) Faults() []string {
	if t.embedded == nil {
		return nil
	}
	return t.options.Faults
}

// Compares reports whether the target's output is executed, or only its failures count.
func (t *Target) Compares() bool { return t.tool != "llc" || t.gpu != nil }

// ToolTime returns the CPU time that the target's processes have used.
func (t *Target) ToolTime() time.Duration { return time.Duration(t.record.toolTime.Load()) }

var failureKinds = map[compiler.FailureKind]Kind{compiler.Crashed: Crash, compiler.Hung: Hang, compiler.Invalid: Invalid}

// Compile returns what the target makes of a module. If that is nil, the verdict
// says why; it is a Pass for a target whose output is not IR.
func (t *Target) Compile(ctx context.Context, m *ir.Module) (*ir.Module, Verdict) {
	if t.tool == "llc" {
		_, v := t.run(ctx, m)
		return nil, v
	}
	if t.embedded != nil {
		output, err := t.embedded.Compile(m)
		if failure, ok := errors.AsType[*compiler.Failure](err); ok {
			key := failure.Rule
			if key == "" {
				key = digits.ReplaceAllString(failure.Message, "N")
			}
			return nil, finding(failureKinds[failure.Kind], t.tool, failure.Pass, failure.Message, key)
		}
		return output, Verdict{Kind: Pass}
	}
	stdout, v := t.run(ctx, m)
	if v.Kind != Pass {
		return nil, v
	}
	return t.readOutput(stdout)
}

func (t *Target) run(ctx context.Context, m *ir.Module) ([]byte, Verdict) {
	exit, err := t.command.run(ctx, text.Append(nil, m), t.Compares())
	if t.record.toolTime.Add(int64(exit.CPU)); err != nil {
		return nil, inconclusive(err.Error())
	}
	return exit.Stdout, judgeExit(t.tool, exit)
}

// build compiles a module, and returns what judges a case of it by the output. If
// that is nil, the verdict stands for all its cases.
func (t *Target) build(ctx context.Context, m *ir.Module) (func(*Case) Verdict, Verdict) {
	if t.gpu != nil {
		stdout, v := t.run(ctx, m)
		if v.Kind != Pass {
			return nil, v
		}
		assembly := gcn.Parse(string(stdout), t.gpu.arch)
		return func(c *Case) Verdict { return t.gpu.judge(c, assembly) }, v
	}
	output, v := t.Compile(ctx, m)
	if output == nil {
		return nil, v
	}
	compiled := interp.Load(output, interp.One)
	return func(c *Case) Verdict { return compare(ctx, t.tool, c, compiled) }, v
}

var digits = regexp.MustCompile(`\d+`)

// readOutput blames only a filter for invalid IR. opt runs LLVM's own verifier,
// and text that we cannot parse may be newer than we are.
func (t *Target) readOutput(stdout []byte) (*ir.Module, Verdict) {
	source := text.Source{Name: "the output", Text: string(stdout)}
	output, err := source.Parse()
	if err != nil {
		return nil, inconclusive("cannot read " + err.Error())
	}
	broken, ok := errors.AsType[*verify.Error](verify.Module(output))
	switch {
	case !ok:
		return output, Verdict{Kind: Pass}
	case t.tool == "opt":
		return nil, inconclusive("cannot read the output: " + broken.Cause)
	}
	v := finding(Invalid, t.tool, "", broken.Cause, broken.Rule)
	v.Detail = source.ErrorAt(broken.Pos, broken.Cause).Error()
	return nil, v
}

// Judge gives the verdict on a case whose module is valid.
func (t *Target) Judge(ctx context.Context, c *Case) Verdict {
	c = t.adopt(c)
	judge, v := t.build(ctx, c.Module)
	if judge != nil {
		v = judge(c)
	} else if v.IsFinding() {
		v.Case = c
	}
	if v.Kind == Miscompile && t.args != nil {
		v.Detail = "command:  " + t.command.String() + "\n" + v.Detail
	}
	return v
}

// adopt returns the case with a header that names t.
func (t *Target) adopt(c *Case) *Case {
	c = c.With(c.Module)
	c.Target, c.Command, c.Faults = t.spec, "", t.Faults()
	return c
}
