package oracle

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/plain"
)

// DefaultTimeout is for one run of a tool.
const DefaultTimeout = driver.DefaultTimeout

// Command is a command line that takes one module.
type Command struct {
	// Args has {} where the file's name goes. With none, the module is on stdin.
	Args    []string
	Timeout time.Duration
	// FileName is the base name that the file gets; "case.ll" by default.
	FileName string

	confined bool
}

// Options say how to set up a target or command.
type Options struct {
	Faults  []string
	Tools   Tools
	Timeout time.Duration
	// Untrusted marks a command from a file or database, which is run only if it
	// is plainly harmless.
	Untrusted bool
	// Confined runs a command in an empty folder, as an untrusted one always is.
	Confined bool
}

// NewCommand checks that a command may and can run.
func NewCommand(args []string, options Options) (Command, error) {
	if len(args) == 0 {
		return Command{}, errors.New("the command is empty")
	}
	if options.Untrusted {
		if err := checkUntrusted(args); err != nil {
			return Command{}, err
		}
	}
	program, err := options.Tools.resolve(args[0])
	confined := options.Untrusted || options.Confined
	if confined && err == nil && filepath.Base(program) != program {
		program, err = filepath.Abs(program)
	}
	return Command{Args: append([]string{program}, args[1:]...), Timeout: options.Timeout, confined: confined}, err
}

// SplitCommand splits a command line into words as a shell would, but expands nothing.
func SplitCommand(line string) (args []string, err error) { return driver.Split(line) }

// JoinCommand returns a line that [SplitCommand] or a shell splits into args.
func JoinCommand(args []string) string { return driver.Join(args) }

func (c Command) String() string { return JoinCommand(c.Args) }

// Tool returns "opt", "llc" or "lli" for a program whose name starts so, and
// otherwise the program's base name.
func (c Command) Tool() string { return driver.ToolOf(c.Args[0]) }

func (c Command) runnable() driver.Command {
	return driver.Command{Args: c.Args, Timeout: c.Timeout, FileName: c.FileName, Confined: c.confined}
}

// Judge runs the command. It passes if the command succeeds, and is inconclusive
// if it reports an ordinary error; [Verdict.Shows] tells such errors apart too.
// The error is for a command that could not run.
func (c Command) Judge(ctx context.Context, module []byte) (Verdict, error) {
	return judgeCommand(ctx, c.runnable(), module)
}

func judgeCommand(ctx context.Context, c driver.Command, module []byte) (Verdict, error) {
	exit, err := c.Run(ctx, module, false)
	if err != nil {
		return inconclusive(err.Error()), err
	}
	v := Verdict{Kind: Pass, Title: compiledOnly + "a command is judged only by how it ends; --target compares results", Compiled: true}
	tool := driver.ToolOf(c.Args[0])
	if err := driver.ReadExit(tool, exit); err != nil {
		v = verdictOn(tool, err)
	}
	v.Target, v.Detail = c.String(), plain.Text(driver.Tail(exit.Stderr))
	return v, nil
}

// Output runs the command, and returns its stdout or else what went wrong.
func (c Command) Output(ctx context.Context, module []byte) ([]byte, error) {
	return c.runnable().Output(ctx, module)
}

// Errors runs the command on no module, and returns its stderr however it ends.
func (c Command) Errors(ctx context.Context) (string, error) {
	exit, err := c.runnable().Run(ctx, nil, false)
	return string(exit.Stderr), err
}
