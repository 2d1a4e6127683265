// Package cli turns command lines into calls, and results into text.
package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/compiler/ir/text"
)

// status ends a command that has already said what it has to say.
type status int

const (
	statusFinding      status = 1 // or a counterexample, or an invalid file
	statusUsage        status = 2
	statusInconclusive status = 3
	statusInterrupted  status = 130
)

func (s status) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// Irsift runs the irsift command, and returns its exit status.
func Irsift(args []string) int {
	root := &cobra.Command{
		Use:   "irsift",
		Short: "Find bugs in compilers of LLVM IR, and reduce them",
		Long: "irsift finds bugs in compilers of LLVM IR, and reduces them.\n\n" +
			"Exit status: 0 nothing wrong; 1 a finding or an invalid file; 2 wrong usage; 3 inconclusive.",
		Example: "  irsift fuzz --target 'opt -O2' --time 5m\n  irsift triage list\n  irsift reduce crash.ll",
	}
	reduce := reduceCommand()
	root.AddCommand(
		fuzzCommand(), workerCommand(), reduce, triageCommand(), serveCommand(), checkCommand(), refineCommand(),
		genCommand(), runCommand(), compileCommand(), verifyCommand(), fmtCommand(), faultsCommand(),
	)
	if len(args) > 0 && args[0] == reduce.Name() {
		args = doubleDashes(reduce, args)
	}
	return execute(root, args)
}

// Reduce runs the reduce command, and returns its exit status.
func Reduce(args []string) int {
	root := reduceCommand()
	return execute(root, doubleDashes(root, args))
}

func execute(root *cobra.Command, args []string) int {
	collectSeldom()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	root.SetArgs(append([]string{}, args...))
	root.SilenceErrors, root.SilenceUsage, root.Version = true, true, "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		root.Version = info.Main.Version
	}
	root.SetFlagErrorFunc(usageError)
	addHelp(root)
	err := root.ExecuteContext(ctx)
	if s, ok := errors.AsType[status](err); ok || err == nil {
		return int(s)
	}
	if _, ok := errors.AsType[*text.Error](err); ok {
		fmt.Fprintln(os.Stderr, err)
		return int(statusFinding)
	}
	if ctx.Err() != nil {
		return int(statusInterrupted)
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", root.Name(), err)
	return int(statusUsage)
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s\nSee '%s --help'", err, cmd.UseLine(), cmd.CommandPath())
}

const unlimited = math.MaxInt

// arguments demands from least to most arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, errors.New("an argument is missing"))
		case len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %q", args[most]))
		}
		return nil
	}
}

// uninterrupted gives signals their usual effect, for work that does not watch
// its context and leaves nothing behind.
func uninterrupted() { signal.Reset(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP) }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
