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
	// sign returns the case with a header that replays it.
	sign(c *oracle.Case) *oracle.Case
	withTimeout(time.Duration) subject
	// args returns the words of an opt or llc, and otherwise nil.
	args() []string
	withArgs([]string) subject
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
	v.Case = t.sign(c.Case)
	return v, ctx.Err()
}

func (t targetSubject) sign(c *oracle.Case) *oracle.Case {
	c = c.With(c.Module)
	c.Target, c.Command, c.Faults = t.String(), "", t.Faults()
	return c
}

func (t targetSubject) withTimeout(d time.Duration) subject {
	t.Target = t.WithTimeout(d)
	return t
}

// embeddedProgram lets the embedded pipeline be reduced as opt's is.
const embeddedProgram = "embedded"

func (t targetSubject) args() []string {
	if passes := t.Passes(); passes != nil {
		return []string{embeddedProgram, passesOption + strings.Join(passes, ",")}
	}
	return t.Args()
}

func (t targetSubject) withArgs(args []string) subject {
	if t.Passes() == nil {
		t.Target = t.WithArgs(args)
		return t
	}
	t.Target, _ = t.WithPasses(strings.FieldsFunc(strings.TrimPrefix(args[1], passesOption), func(r rune) bool { return r == ',' })) // they are some of its own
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

func (c commandSubject) sign(original *oracle.Case) *oracle.Case {
	return &oracle.Case{Module: original.Module, Command: c.String()}
}

func (c commandSubject) withTimeout(d time.Duration) subject {
	c.Timeout = d
	return c
}

func (c commandSubject) args() []string {
	if tool := c.Tool(); tool != "opt" && tool != "llc" {
		return nil
	}
	return slices.Clone(c.Args)
}

func (c commandSubject) withArgs(args []string) subject {
	c.Args = args
	return c
}

func (c commandSubject) compile(ctx context.Context, m *ir.Module) *ir.Module {
	c.Args = append(withoutFiles(c.Args), "-S")
	output, err := c.Output(ctx, text.Append(nil, m))
	if err != nil {
		return nil
	}
	compiled, _ := text.Source{Text: string(output)}.Parse()
	return compiled
}

// isFixed reports whether word i of a command names the program, its input or its output.
func isFixed(args []string, i int) bool {
	word := strings.TrimLeft(args[i], "-")
	return i == 0 || strings.Contains(args[i], "{}") || args[i-1] == "-o" || strings.HasPrefix(word, "o=") ||
		slices.Contains([]string{"", "o", "S", "disable-output"}, word)
}

func withoutFiles(args []string) []string {
	kept := []string{args[0]}
	for i, arg := range args {
		if !isFixed(args, i) {
			kept = append(kept, arg)
		}
	}
	return kept
}
