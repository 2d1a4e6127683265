package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle"
)

type checkFlags struct {
	oracle.Options
	target, title  string
	trust, mustRun bool
	bisect         string
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use: "check FILE", Short: "Give the verdict on one case", Args: arguments(1, 1),
		Example: "  irsift check bug.ll\n  git bisect run sh -c 'ninja -C build opt || exit 125; irsift check --git-bisect --llvm build/bin bug.ll'",
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.target, "target", "", targetHelp+" (default from the case, or embedded:opt)")
	flags.DurationVar(&f.Timeout, "timeout", oracle.DefaultTimeout, "how long the compiler may take")
	flags.BoolVar(&f.mustRun, "must-run", false, "a case that is only compiled is inconclusive")
	flags.StringVar(&f.title, "title", "", "a finding whose title lacks this `text` is inconclusive")
	flags.StringVar(&f.bisect, "git-bisect", "", "exit as 'git bisect run' expects, to find the commit of the `bug` or of its fix")
	flags.Lookup("git-bisect").NoOptDefVal = "bug"
	faultsFlag(cmd, &f.Faults)
	trustFlag(cmd, &f.trust)
	toolsFlag(cmd, &f.Tools)
	return cmd
}

// The statuses that 'git bisect run' knows besides 0 for an old commit and 1 for a new one.
const (
	bisectSkip  status = 125
	bisectAbort status = 255
)

func (f *checkFlags) run(ctx context.Context, path string) error {
	c, err := f.read(ctx, path)
	if err != nil {
		return f.failure(err, bisectAbort)
	}
	f.Untrusted = f.target == "" && !f.trust
	v, err := judge(ctx, c, f.target, f.Options)
	if err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), f.failure(err, bisectSkip))
	}
	if v.IsFinding() && !strings.Contains(v.Title, f.title) {
		v.Kind, v.Title = oracle.Inconclusive, fmt.Sprintf("another %s: %s", v.Kind, v.Title)
	}
	err = showVerdict(string(v.Kind), v)
	if f.mustRun && v.Kind == oracle.Pass && v.Compared == 0 {
		err = statusInconclusive
	}
	switch {
	case f.bisect == "":
		return err
	case errors.Is(err, statusInconclusive):
		return bisectSkip
	case v.IsFinding() == (f.bisect == "bug"):
		return statusFinding
	}
	return nil
}

func (f *checkFlags) read(ctx context.Context, path string) (*oracle.Case, error) {
	if f.bisect != "" && f.bisect != "bug" && f.bisect != "fix" {
		return nil, fmt.Errorf("--git-bisect takes bug or fix, not %q", f.bisect)
	}
	file, err := oracle.ReadFile(ctx, path, f.Tools)
	if err != nil {
		return nil, err
	}
	return file.Case()
}

// failure keeps git from taking an error for a verdict on the commit.
func (f *checkFlags) failure(err error, forGit status) error {
	if f.bisect == "" || err == nil {
		return err
	}
	fmt.Fprintln(os.Stderr, err)
	return forGit
}

func judge(ctx context.Context, c *oracle.Case, spec string, options oracle.Options) (oracle.Verdict, error) {
	if spec == "" && c.Target == "" && c.Command != "" {
		args, err := oracle.SplitCommand(c.Command)
		if err != nil {
			return oracle.Verdict{}, err
		}
		command, err := oracle.NewCommand(args, options)
		if err != nil {
			return oracle.Verdict{}, err
		}
		return command.Judge(ctx, c.Text())
	}
	asked := options.Faults
	if asked == nil {
		options.Faults = c.Faults
	}
	target, err := oracle.NewTarget(ctx, cmp.Or(spec, c.Target, embeddedTarget), options)
	if err != nil {
		return oracle.Verdict{}, err
	}
	warnAbout(target)
	return target.Blame(ctx, target.Judge(ctx, c)), needEmbedded(asked, target)
}

// titleOf says of a pass how much was compared.
func titleOf(v oracle.Verdict) string {
	if v.Kind == oracle.Pass && v.Compared > 0 {
		return fmt.Sprintf("%d of %s compared", v.Compared, plural(v.Inputs, "input"))
	}
	return v.Title
}

func showVerdict(heading string, v oracle.Verdict) error {
	fmt.Println(heading + ": " + titleOf(v))
	if v.Target != "" {
		fmt.Println("target:   " + inline(v.Target))
	}
	if v.Kind == oracle.Pass && v.Compared > 0 && v.Title != "" {
		fmt.Println("the rest: " + v.Title)
	}
	if v.InternalError != "" && v.InternalError != v.Title {
		fmt.Println(v.InternalError)
	}
	if v.Kind != oracle.Pass && v.Detail != "" {
		fmt.Println(strings.TrimRight(v.Detail, "\n"))
	}
	switch {
	case v.IsFinding():
		return statusFinding
	case v.Kind == oracle.Inconclusive:
		return statusInconclusive
	}
	return nil
}

func refineCommand() *cobra.Command {
	var tools oracle.Tools
	cmd := &cobra.Command{
		Use: "refine FILE | BEFORE AFTER", Short: "Look for an input on which @tgt does not refine @src", Args: arguments(1, 2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var modules []*ir.Module
			for _, path := range paths {
				file, err := oracle.ReadFile(cmd.Context(), path, tools)
				if err != nil {
					return err
				}
				c, err := file.Case()
				if err != nil {
					return err
				}
				modules = append(modules, c.Module)
			}
			uninterrupted()
			v, err := oracle.Refine(cmd.Context(), modules[0], modules[len(modules)-1])
			switch {
			case err != nil:
				return err
			case v.IsFinding():
				return showVerdict("counterexample", v)
			case v.Kind == oracle.Inconclusive:
				return showVerdict(string(v.Kind), v)
			}
			if fmt.Printf("no counterexample in %s\n", plural(v.Compared, "input")); v.Title != "" {
				fmt.Printf("%d more could not be compared, mostly because of %s\n", v.Inputs-v.Compared, v.Title)
			}
			return nil
		},
	}
	toolsFlag(cmd, &tools)
	return cmd
}
