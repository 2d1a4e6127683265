package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle"
)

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
				printVerdict("counterexample", v)
				return statusFinding
			case v.Kind == oracle.Inconclusive:
				printVerdict(string(v.Kind), v)
				return statusInconclusive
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
