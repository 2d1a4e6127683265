package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/crash"
)

// DefaultTimeout is for one run of a tool.
const DefaultTimeout = 30 * time.Second

// placeholder stands for the file in a command.
const placeholder = "{}"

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
	if options.Untrusted && err == nil && filepath.Base(program) != program {
		program, err = filepath.Abs(program)
	}
	return Command{Args: append([]string{program}, args[1:]...), Timeout: options.Timeout, confined: options.Untrusted}, err
}

// SplitCommand splits a command line into words as a shell would, but expands nothing.
func SplitCommand(line string) (args []string, err error) {
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(shieldPipelines(line))) {
		if err != nil {
			return nil, fmt.Errorf("cannot split %q into words (%w); quote what a shell would not take literally", line, err)
		}
		for node := range syntax.Preorder(word) {
			switch node.(type) {
			case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
			default:
				return nil, fmt.Errorf("%q needs a shell to expand it; only a filter: has one", line)
			}
		}
		fields, err := expand.Fields(new(expand.Config), word)
		if err != nil {
			return nil, fmt.Errorf("in %q: %w", line, err)
		}
		args = append(args, fields...)
	}
	return args, nil
}

var barePipeline = regexp.MustCompile(`(^|\s)(--?passes=[^\s'"\\]+)(\s|$)`)

// shieldPipelines quotes -passes=default<O2>, which people write bare inside the
// quotes of --target.
func shieldPipelines(line string) string { return barePipeline.ReplaceAllString(line, "$1'$2'$3") }

var plainWord = regexp.MustCompile(`^([\w@%+=:,./-]+|\{\})$`)

// JoinCommand returns a line that [SplitCommand] or a shell splits into args.
func JoinCommand(args []string) string {
	words := slices.Clone(args)
	for i, arg := range args {
		if !plainWord.MatchString(arg) {
			words[i], _ = syntax.Quote(arg, syntax.LangBash) // which fails only on a NUL, that no argument has
		}
	}
	return strings.Join(words, " ")
}

func (c Command) String() string { return JoinCommand(c.Args) }

func (c Command) run(ctx context.Context, module []byte, keepStdout bool) (child.Exit, error) {
	spec := child.Spec{Args: slices.Clone(c.Args), Stdin: module, Timeout: cmp.Or(c.Timeout, DefaultTimeout), DiscardStdout: !keepStdout}
	spec.DumpsStack = slices.Contains(stockTools, c.Tool())
	byName := slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(arg, placeholder) })
	if !byName && !c.confined {
		return child.Run(ctx, spec)
	}
	dir, err := os.MkdirTemp("", "irsift-")
	if err != nil {
		return child.Exit{}, err
	}
	defer os.RemoveAll(dir)
	if c.confined {
		spec.Dir = dir
	}
	if byName {
		path := filepath.Join(dir, cmp.Or(c.FileName, "case.ll"))
		if err := os.WriteFile(path, module, 0o600); err != nil {
			return child.Exit{}, err
		}
		spec.Stdin = nil
		for i, arg := range spec.Args {
			spec.Args[i] = strings.ReplaceAll(arg, placeholder, path)
		}
	}
	return child.Run(ctx, spec)
}

// Judge runs the command. It passes if the command succeeds, and is inconclusive
// if it reports an ordinary error; [Verdict.Shows] tells such errors apart too.
// The error is for a command that could not run.
func (c Command) Judge(ctx context.Context, module []byte) (Verdict, error) {
	exit, err := c.run(ctx, module, false)
	return judgeExit(c.Tool(), exit), err
}

// Output runs the command, and returns its stdout or else what went wrong.
func (c Command) Output(ctx context.Context, module []byte) ([]byte, error) {
	exit, err := c.run(ctx, module, true)
	if err == nil && !exit.OK() {
		err = fmt.Errorf("%s fails: %s", c, cmp.Or(firstLines(exit.Stderr), judgeExit(c.Tool(), exit).Title))
	}
	return exit.Stdout, err
}

func firstLines(output []byte) string {
	lines := strings.SplitN(strings.TrimSpace(string(output)), "\n", 4)
	return oneLine(strings.Join(lines[:min(len(lines), 3)], " "))
}

// outsideSignals come from the machine or the user, not from a bug.
var outsideSignals = []string{"SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGPIPE", "SIGXCPU"}

var reportKinds = map[crash.Kind]Kind{crash.Declined: Inconclusive, crash.Crashed: Crash, crash.Invalid: Invalid}

func judgeExit(tool string, exit child.Exit) (v Verdict) {
	const longestDetail = 16 << 10
	switch {
	case exit.OK():
		v.Kind = Pass
	case exit.Exceeded != "":
		v = finding(Hang, tool, "", "it goes "+exit.Exceeded.Error(), "")
		v.Function, v.timedOut = crash.ReadHang(string(exit.Stderr)).Function, exit.Exceeded == child.Time
	case slices.Contains(outsideSignals, exit.Signal):
		v = inconclusive(tool + " was stopped by " + exit.Signal)
	default:
		r := crash.Read(string(exit.Stderr), exit.Signal)
		v = finding(reportKinds[r.Kind], tool, r.Pass, cmp.Or(r.Message, fmt.Sprintf("exit status %d", exit.Status)), r.Key)
		v.Function, v.pins = r.Function, r.Pins
	}
	v.Detail = plainText(string(exit.Stderr[max(0, len(exit.Stderr)-longestDetail):]))
	return v
}

// Tool returns "opt", "llc" or "lli" for a program whose name starts so, and
// otherwise the program's base name.
func (c Command) Tool() string { return baseTool(c.Args[0]) }
