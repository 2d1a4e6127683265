package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle"
)

func runCommand() *cobra.Command {
	var options oracle.RunOptions
	cmd := fileCommand("run FILE", "Interpret @main, or a case's inputs", new(oracle.Tools), func(_ *cobra.Command, file *oracle.File) error {
		uninterrupted()
		c, err := file.Case()
		if err != nil {
			return err
		}
		result := errors.New("there is nothing to run: the file has no @main, and no case header with an entry")
		var worst status
		for e := range c.Run(options) {
			if result = showExecution(file, e, c.Entry != ""); e.Undefined {
				worst = statusFinding
			} else if !e.Finished && worst == 0 {
				worst = statusInconclusive
			}
		}
		if result != nil {
			return result
		}
		return worst
	})
	cmd.Flags().Int64Var(&options.Steps, "steps", 0, "give up after about this many instructions (default 2^31 for @main, else 2^20)")
	cmd.Flags().BoolVar(&options.Strict, "strict", false, "stop @main at a misaligned pointer, in place of a warning")
	return cmd
}

// showExecution leaves a whole program's stdout as it would be natively.
func showExecution(file *oracle.File, e oracle.Execution, isCase bool) error {
	if isCase {
		fmt.Printf("input:  %s\n", e.Input)
	}
	err := write(e.Stdout)
	if e.Misaligned != nil {
		const warning = "warning: undefined behaviour: the pointer is not aligned as stated; --strict stops here"
		fmt.Fprintln(os.Stderr, file.ErrorAt(e.Misaligned.Pos(), warning))
	}
	switch {
	case !e.Finished:
		var at ir.Pos
		if e.At != nil {
			at = e.At.Pos()
		}
		fmt.Fprintln(os.Stderr, file.ErrorAt(at, e.Result))
	case isCase:
		fmt.Printf("result: %s\n", e.Result)
		for _, line := range e.Changed {
			fmt.Printf("memory: %s\n", line)
		}
	case e.Status != 0:
		fmt.Fprintf(os.Stderr, "the program's exit status is %d\n", e.Status)
	}
	return err
}
