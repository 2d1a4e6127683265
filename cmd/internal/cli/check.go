package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle"
)

func checkCommand() *cobra.Command {
	var target string
	var trust bool
	var options oracle.Options
	cmd := fileCommand("check FILE", "Give the verdict on one case", &options.Tools, func(cmd *cobra.Command, file *oracle.File) error {
		c, err := file.Case()
		if err != nil {
			return err
		}
		options.Untrusted = target == "" && !trust
		v, err := judge(cmd.Context(), c, target, options)
		if err = cmp.Or(err, cmd.Context().Err()); err != nil {
			return err
		}
		if v.Kind == oracle.Pass && v.Inputs > 0 {
			v.Title = fmt.Sprintf("%d of %s compared", v.Compared, plural(v.Inputs, "input"))
		}
		return showVerdict(string(v.Kind), v)
	})
	cmd.Flags().StringVar(&target, "target", "", targetHelp+" (default from the case, or embedded:opt)")
	cmd.Flags().DurationVar(&options.Timeout, "timeout", oracle.DefaultTimeout, "how long the compiler may take")
	faultsFlag(cmd, &options.Faults)
	trustFlag(cmd, &trust)
	return cmd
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
	return target.Blame(ctx, target.Judge(ctx, c)), needEmbedded(asked, target)
}

func showVerdict(heading string, v oracle.Verdict) error {
	fmt.Println(strings.TrimSuffix(heading+": "+v.Title, ": "))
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
