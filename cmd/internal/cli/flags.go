package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/oracle"
)

func toolsFlag(cmd *cobra.Command, tools *oracle.Tools) {
	cmd.Flags().StringVar((*string)(tools), "llvm", "", "whose LLVM tools to use: a `release` such as 22, or a bin folder")
}

func faultsFlag(cmd *cobra.Command, faults *[]string) {
	cmd.Flags().Var((*faultList)(faults), "fault", "switch on the embedded compiler's fault of this `name`, or all, or none")
}

// faultList is nil if the flag was not given, and empty for "none", which
// overrides a case's header.
type faultList []string

func (l *faultList) String() string { return strings.Join(*l, ",") }
func (l *faultList) Type() string   { return "strings" }

func (l *faultList) Set(names string) error {
	*l = append(faultList{}, *l...)
	for name := range strings.SplitSeq(names, ",") {
		if name != "none" && name != "" {
			*l = append(*l, name)
		}
	}
	return nil
}

func trustFlag(cmd *cobra.Command, trust *bool) {
	cmd.Flags().BoolVar(trust, "trust", false, "run any command that the file names, not only a plain opt or llc")
}

const targetHelp = "the `compiler`: embedded:opt, embedded:amdgpu, embedded:dxil, an opt, llc or lli command, or filter:COMMAND"

func newTargets(ctx context.Context, specs []string, options oracle.Options) (targets []*oracle.Target, err error) {
	for _, spec := range specs {
		target, err := oracle.NewTarget(ctx, spec, options)
		if err != nil {
			return nil, err
		}
		if warning := warningOf(target); warning != "" {
			fmt.Fprintln(os.Stderr, warning)
		}
		targets = append(targets, target)
	}
	if targets == nil {
		return nil, nil
	}
	return targets, needEmbedded(options.Faults, targets...)
}

// warningOf says that a target tests less than it seems to, where no verdict will say so. It is mostly empty.
func warningOf(target *oracle.Target) string {
	if target.Caveat() == "" || !target.Compares() {
		return ""
	}
	return inline(fmt.Sprintf("warning: %s: %s", target, target.Caveat()))
}

// needEmbedded refuses faults that would have no effect.
func needEmbedded(faults []string, targets ...*oracle.Target) error {
	if len(faults) > 0 && !slices.ContainsFunc(targets, func(t *oracle.Target) bool { return t.Faults() != nil }) {
		return errors.New("--fault works only with an embedded target")
	}
	return nil
}

// fileCommand makes a command that takes one file of IR.
func fileCommand(use, short string, tools *oracle.Tools, run func(*cobra.Command, *oracle.File) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: arguments(1, 1), RunE: func(cmd *cobra.Command, args []string) error {
		file, err := oracle.ReadFile(cmd.Context(), args[0], *tools)
		if err != nil {
			return err
		}
		return run(cmd, file)
	}}
	toolsFlag(cmd, tools)
	return cmd
}
