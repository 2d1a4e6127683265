package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/fuzz"
)

const defaultDB = "irsift.db"

func triageCommand() *cobra.Command {
	var path string
	var asJSON, original bool
	withFinding := func(show func(*corpus.DB, corpus.Finding) error) func(*cobra.Command, []string) error {
		return func(_ *cobra.Command, args []string) error {
			db, err := corpus.Open(path)
			if err != nil {
				return err
			}
			f, err := db.Get(args[0])
			if err != nil {
				return err
			}
			return show(db, f)
		}
	}
	list := &cobra.Command{Use: "list", Short: "List the findings", Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error { return listFindings(path, asJSON) }}
	list.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	show := &cobra.Command{Use: "show ID", Short: "Explain a finding", Args: arguments(1, 1), RunE: withFinding(showFinding)}
	export := &cobra.Command{Use: "export ID", Short: "Print a finding's reduced case", Args: arguments(1, 1),
		RunE: withFinding(func(db *corpus.DB, f corpus.Finding) error {
			read := db.Case
			if original {
				read = db.Original
			}
			text, err := read(f)
			if err != nil {
				return err
			}
			return write(text)
		})}
	export.Flags().BoolVar(&original, "original", false, "print the case as it was found")
	cmd := &cobra.Command{Use: "triage", Short: "Look at stored findings", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.PersistentFlags().StringVar(&path, "db", defaultDB, "the database `file`")
	cmd.AddCommand(list, show, export)
	return cmd
}

func listFindings(path string, asJSON bool) error {
	db, err := corpus.Open(path)
	if err != nil {
		return err
	}
	findings, err := db.List()
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(findings)
	case len(findings) == 0:
		fmt.Println("no findings")
		return nil
	}
	return printFindings(findings)
}

func printJSON[T fuzz.Summary | []corpus.Finding](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func printFindings(findings []corpus.Finding) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tKIND\tHITS\tINSTRS\tTARGET\tTITLE")
	for _, f := range findings {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%s\t%s\n", f.ID, f.Kind, f.Hits, f.Instructions, strings.Join(strings.Fields(f.Target), " "), f.Title)
	}
	return table.Flush()
}

func showFinding(db *corpus.DB, f corpus.Finding) error {
	text, err := db.Case(f)
	if err != nil {
		return err
	}
	fmt.Printf("%s %s: %s\n\ntarget:   %s\n", f.ID, f.Kind, f.Title, f.Target)
	if f.Faults != nil {
		fmt.Printf("faults:   %s\n", strings.Join(f.Faults, " "))
	}
	fmt.Printf("hits:     %d, from %s to %s\n", f.Hits, f.FirstSeen.Format(time.DateTime), f.LastSeen.Format(time.DateTime+" MST"))
	if f.Pass != "" {
		fmt.Printf("pass:     %s\n", f.Pass)
	}
	if !f.Reduced {
		fmt.Println("The case has not been reduced yet.")
	}
	fmt.Println(f.Detail)
	return write(text)
}
