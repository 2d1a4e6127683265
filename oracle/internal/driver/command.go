package driver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/crash"
	"github.com/irsift/irsift/oracle/internal/plain"
	"github.com/irsift/irsift/oracle/internal/platform"
	"github.com/irsift/irsift/oracle/internal/signal"
)

// DefaultTimeout is for one run of a program.
const DefaultTimeout = 30 * time.Second

// Command is a command line that takes one module.
type Command struct {
	// Args has {} where the file's name goes. With none, the module is on stdin.
	Args    []string
	Timeout time.Duration
	// FileName is the base name that the file gets; "case.ll" by default.
	FileName string
	// Confined runs it in an empty folder.
	Confined bool
	// CPU, if not nil, counts the nanoseconds that it uses.
	CPU *atomic.Int64

	recording *signal.Recording
	heard     func(stderr []byte)
}

func (c Command) String() string { return Join(c.Args) }

// ToolOf returns "opt", "llc" or "lli" for a program whose name starts so, and otherwise
// its base name.
func ToolOf(program string) string {
	name := filepath.Base(program)
	for tool := range tools {
		if strings.HasPrefix(name, tool) {
			return tool
		}
	}
	return name
}

// plus returns the command with more words.
func (c Command) plus(words ...string) Command {
	c.Args = slices.Concat(c.Args, words)
	return c
}

// within returns the command with another timeout.
func (c Command) within(timeout time.Duration) Command {
	c.Timeout = timeout
	return c
}

// Run returns an error only if the command could not start, or ctx ended.
func (c Command) Run(ctx context.Context, module []byte, keepStdout bool) (child.Exit, error) {
	spec := child.Spec{Args: slices.Clone(c.Args), Stdin: module, Timeout: cmp.Or(c.Timeout, DefaultTimeout), DiscardStdout: !keepStdout}
	isLLVM := tools[ToolOf(c.Args[0])] != nil
	spec.DumpsStack, spec.MayFork = isLLVM, isLLVM
	byName := slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(arg, platform.Placeholder) })
	if byName || c.Confined {
		dir, err := os.MkdirTemp("", "irsift-")
		if err != nil {
			return child.Exit{}, err
		}
		defer os.RemoveAll(dir)
		if c.Confined {
			spec.Dir = dir
		}
		if byName {
			path := filepath.Join(dir, cmp.Or(c.FileName, "case.ll"))
			if err := os.WriteFile(path, module, 0o600); err != nil {
				return child.Exit{}, err
			}
			spec.Stdin = nil
			for i, arg := range spec.Args {
				spec.Args[i] = strings.ReplaceAll(arg, platform.Placeholder, path)
			}
		}
	}
	run := child.Run
	if c.recording != nil {
		run = c.recording.Run
	}
	exit, err := run(ctx, spec)
	if c.CPU != nil {
		c.CPU.Add(int64(exit.CPU))
	}
	if c.heard != nil {
		c.heard(exit.Stderr)
	}
	return exit, err
}

// Output runs the command, and returns its stdout or else what went wrong.
func (c Command) Output(ctx context.Context, module []byte) ([]byte, error) {
	exit, err := c.succeed(ctx, module)
	return exit.Stdout, err
}

// succeed is like [Command.Run], but a failure is an error.
func (c Command) succeed(ctx context.Context, module []byte) (child.Exit, error) {
	exit, err := c.Run(ctx, module, true)
	if err == nil && !exit.OK() {
		err = fmt.Errorf("%s fails: %s", c, cmp.Or(firstLines(exit.Stderr), ReadExit(ToolOf(c.Args[0]), exit).Error()))
	}
	return exit, err
}

func firstLines(output []byte) string {
	lines := strings.SplitN(strings.TrimSpace(string(output)), "\n", 4)
	return plain.Line(strings.Join(lines[:min(len(lines), 3)], " "))
}

// outsideSignals come from the machine or the user, not from a bug.
var outsideSignals = []string{"SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGPIPE", "SIGXCPU"}

// ReadExit returns nil if a process succeeded, and else an error as [Driver.Compile] does.
func ReadExit(tool string, exit child.Exit) error {
	var f Failure
	switch {
	case exit.OK():
		return nil
	case exit.Exceeded != "":
		f.Failure, f.TimedOut = crash.ReadHang(string(exit.Stderr)), exit.Exceeded == child.Time
		f.Message = "it goes " + exit.Exceeded.Error()
	case slices.Contains(outsideSignals, exit.Signal):
		return fmt.Errorf("%s was stopped by %s", tool, exit.Signal)
	default:
		f.Failure = crash.Read(string(exit.Stderr), exit.Signal)
		f.Message = cmp.Or(f.Message, fmt.Sprintf("exit status %d", exit.Status))
	}
	f.Detail = Tail(exit.Stderr)
	return &f
}

// Tail returns as much of a tool's stderr as is shown and stored.
func Tail(stderr []byte) string {
	const longest = 16 << 10
	return string(stderr[max(0, len(stderr)-longest):])
}
