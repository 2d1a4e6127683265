package reduce

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
)

// subject is what fails: a target, or a plain command.
type subject interface {
	judge(ctx context.Context, c Candidate) (oracle.Verdict, error)
	// withHeader returns the case with a header that replays it.
	withHeader(c *oracle.Case) *oracle.Case
	withTimeout(time.Duration) subject
	// options returns those of an LLVM tool, and otherwise nil.
	options() []oracle.Option
	withOptions([]oracle.Option) subject
	// pipeline returns every pass that it runs, as -passes takes them, or "" if it cannot tell.
	pipeline(ctx context.Context) string
	// withPipeline returns nil if it cannot run that.
	withPipeline(passes string) subject
	// compile returns the IR that an opt writes, or nil.
	compile(ctx context.Context, m *ir.Module) *ir.Module
	String() string
}

type targetSubject struct {
	*oracle.Target
	// compileOnly is for a failure that needs no inputs.
	compileOnly bool
}

func (t targetSubject) judge(ctx context.Context, c Candidate) (oracle.Verdict, error) {
	if !t.compileOnly {
		return t.Judge(ctx, c.Case), ctx.Err()
	}
	_, v := t.Compile(ctx, c.Case.Module)
	v.Case = t.withHeader(c.Case)
	return v, ctx.Err()
}

func (t targetSubject) withHeader(c *oracle.Case) *oracle.Case {
	c = c.With(c.Module)
	c.Target, c.Command, c.Faults = t.String(), "", t.Faults()
	return c
}

func (t targetSubject) withTimeout(d time.Duration) subject {
	t.Target = t.WithTimeout(d)
	return t
}

func (t targetSubject) options() []oracle.Option {
	if !t.Supports(oracle.TakesOptions) {
		return nil
	}
	return oracle.Command{Args: t.Args()}.Options()
}

func (t targetSubject) withOptions(options []oracle.Option) subject {
	t.Target = t.WithArgs(commandLine(t.Args()[0], options))
	return t
}

func (t targetSubject) pipeline(ctx context.Context) string {
	if t.Supports(oracle.TakesOptions) {
		return printPipeline(ctx, oracle.Command{Args: t.Args()})
	}
	return strings.Join(t.Passes(), ",")
}

func (t targetSubject) withPipeline(passes string) subject {
	if t.Supports(oracle.TakesOptions) {
		return withPassesOption(t, passes)
	}
	var err error
	t.Target, err = t.WithPasses(strings.FieldsFunc(passes, func(r rune) bool { return r == ',' }))
	if err != nil {
		return nil
	}
	return t
}

func (t targetSubject) compile(ctx context.Context, m *ir.Module) *ir.Module {
	output, _ := t.Compile(ctx, m)
	return output
}

// encoder turns a module's text into what a command is given.
type encoder func(ctx context.Context, text []byte) ([]byte, error)

type commandSubject struct {
	oracle.Command
	encode encoder // nil for text
}

func (c commandSubject) judge(ctx context.Context, candidate Candidate) (oracle.Verdict, error) {
	module := candidate.Text
	if c.encode != nil {
		var err error
		if module, err = c.encode(ctx, module); err != nil {
			return oracle.Verdict{Kind: oracle.Inconclusive, Title: err.Error()}, ctx.Err()
		}
	}
	return c.Judge(ctx, module)
}

func (c commandSubject) withHeader(original *oracle.Case) *oracle.Case {
	return &oracle.Case{Module: original.Module, Command: c.String()}
}

func (c commandSubject) withTimeout(d time.Duration) subject {
	c.Timeout = d
	return c
}

func (c commandSubject) options() []oracle.Option {
	if !oracle.Supports(c.String(), compilerCommand) {
		return nil
	}
	return c.Options()
}

func (c commandSubject) withOptions(options []oracle.Option) subject {
	c.Args = commandLine(c.Args[0], options)
	return c
}

func (c commandSubject) pipeline(ctx context.Context) string { return printPipeline(ctx, c.Command) }
func (c commandSubject) withPipeline(passes string) subject  { return withPassesOption(c, passes) }

func (c commandSubject) compile(ctx context.Context, m *ir.Module) *ir.Module {
	c.Args = append(withoutFiles(c.Command), "-S")
	output, err := c.Output(ctx, text.Append(nil, m))
	if err != nil {
		return nil
	}
	compiled, _ := text.Source{Text: string(output)}.Parse()
	return compiled
}

// compilerCommand is what opt and llc have: a command of theirs fails on a module alone.
const compilerCommand = oracle.TakesOptions | oracle.CompilesAlone

func commandLine(program string, options []oracle.Option) []string {
	args := []string{program}
	for _, option := range options {
		args = append(args, option.Words...)
	}
	return args
}

func withoutFiles(c oracle.Command) []string {
	return commandLine(c.Args[0], slices.DeleteFunc(c.Options(), func(o oracle.Option) bool { return o.Role == oracle.FileOption }))
}

func isPipeline(o oracle.Option) bool { return o.Role == oracle.PipelineOption }

func printPipeline(ctx context.Context, c oracle.Command) string {
	if !slices.ContainsFunc(c.Options(), isPipeline) {
		return ""
	}
	// An opt too old for this option prints nothing.
	printed, _ := oracle.Command{Args: append(withoutFiles(c), "-print-pipeline-passes", "-disable-output")}.Output(ctx, nil)
	passes, _, _ := strings.Cut(string(printed), "\n")
	return passes
}

// withPassesOption puts -passes in place of the option that has set a pipeline.
func withPassesOption(s subject, passes string) subject {
	if passes == "" {
		return nil
	}
	options := s.options()
	options[slices.IndexFunc(options, isPipeline)] = oracle.Option{Words: []string{"-passes=" + passes}}
	return s.withOptions(options)
}
