package cli

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/compiler"
	"github.com/irsift/irsift/fuzz"
	"github.com/irsift/irsift/oracle"
)

const embeddedTarget = "embedded:opt"

func write(data []byte) error {
	_, err := os.Stdout.Write(data)
	return err
}

func fmtCommand() *cobra.Command {
	return fileCommand("fmt FILE", "Print a module in a regular form", new(oracle.Tools), func(_ *cobra.Command, file *oracle.File) error {
		uninterrupted()
		c, err := file.Parse()
		if err != nil {
			return err
		}
		return c.Write(os.Stdout)
	})
}

func verifyCommand() *cobra.Command {
	return fileCommand("verify FILE", "Check that a module is valid IR, or valid DXIL", new(oracle.Tools), func(_ *cobra.Command, file *oracle.File) error {
		uninterrupted()
		return file.Verify()
	})
}

func compileCommand() *cobra.Command {
	var target, passes string
	var options oracle.Options
	cmd := fileCommand("compile FILE", "Run the embedded compiler", &options.Tools, func(cmd *cobra.Command, file *oracle.File) error {
		uninterrupted()
		if !strings.HasPrefix(target, "embedded") {
			return errors.New("compile takes only an embedded target")
		}
		if passes != "" {
			target += ":" + passes
		}
		t, err := oracle.NewTarget(cmd.Context(), target, options)
		if err != nil {
			return err
		}
		c, err := file.Case()
		if err != nil {
			return err
		}
		output, v := t.CompileToText(cmd.Context(), c.Module)
		switch err := write(output); {
		case err != nil || v.Kind == oracle.Pass:
			return err
		case v.IsFinding():
			fmt.Fprintf(os.Stderr, "%s: %s\n", v.Kind, v.Title)
			return statusFinding
		}
		return fmt.Errorf("%s: %s", file.Name, v.Title)
	})
	cmd.Flags().StringVar(&target, "target", embeddedTarget, "the `compiler`: embedded:opt, or embedded:"+strings.Join(compiler.Backends(), ", embedded:"))
	cmd.Flags().StringVar(&passes, "passes", "", "the optimiser's passes, as a `list`, or none (default "+strings.Join(compiler.DefaultPasses(), ",")+")")
	faultsFlag(cmd, &options.Faults)
	return cmd
}

func genCommand() *cobra.Command {
	var target string
	var options oracle.Options
	var generate fuzz.GenerateOptions
	cmd := &cobra.Command{Use: "gen", Short: "Print one generated case", Args: arguments(0, 0), RunE: func(cmd *cobra.Command, _ []string) (err error) {
		if generate.Size < 0 || generate.Size > fuzz.MaxSize {
			return fmt.Errorf("--size must be from 0 to %d", fuzz.MaxSize)
		}
		if !cmd.Flags().Changed("seed") {
			generate.Seed = rand.Uint64()
		}
		if generate.Target, err = oracle.NewTarget(cmd.Context(), target, options); err != nil {
			return err
		}
		return write(fuzz.Generate(generate).Text())
	}}
	cmd.Flags().StringVar(&target, "target", embeddedTarget, targetHelp)
	cmd.Flags().Uint64Var(&generate.Seed, "seed", 0, "the seed (default random)")
	cmd.Flags().IntVar(&generate.Size, "size", 0, "about how many instructions (default from the seed)")
	toolsFlag(cmd, &options.Tools)
	return cmd
}

func faultsCommand() *cobra.Command {
	return &cobra.Command{Use: "faults", Short: "List the bugs that the embedded compiler can be given", Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			for _, f := range compiler.Faults() {
				fmt.Fprintf(table, "%s\t%s\t%s\n", f.Name, f.Pass, f.Bug)
			}
			return table.Flush()
		}}
}
