package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/corpus"
)

// database is the value of --db.
type database struct{ path string }

const defaultDB = "irsift.db"

func (d *database) flag(cmd *cobra.Command) {
	cmd.PersistentFlags().StringVar(&d.path, "db", defaultDB, "the database `file`")
}

// command makes a command that works on a database which exists.
func (d *database) command(cmd *cobra.Command, run func(cmd *cobra.Command, db *corpus.DB, args []string) error) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		db, err := corpus.Open(d.path)
		if err != nil {
			return err
		}
		return run(cmd, db, args)
	}
	return cmd
}

// findingCommand makes a command that takes one ID.
func (d *database) findingCommand(name, short string, run func(*cobra.Command, *corpus.DB, corpus.Finding) error) *cobra.Command {
	return d.command(&cobra.Command{Use: name + " ID", Short: short, Args: arguments(1, 1)}, func(cmd *cobra.Command, db *corpus.DB, args []string) error {
		f, err := db.Get(args[0])
		if err != nil {
			return err
		}
		return run(cmd, db, f)
	})
}

func triageCommand() *cobra.Command {
	d := new(database)
	cmd := &cobra.Command{
		Use: "triage", Short: "Look after stored findings", Args: arguments(0, 0),
		Long:    "Look after stored findings. An ID may be shortened.",
		Example: "  irsift triage recheck\n  irsift triage list --since 24h\n  irsift triage export 3fa --format markdown",
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	d.flag(cmd)
	cmd.AddCommand(listCommand(d), showCommand(d), markCommand(d), recheckCommand(d), bisectCommand(d), addCommand(d), exportCommand(d), mergeCommand(d))
	return cmd
}

func markCommand(d *database) *cobra.Command {
	var mark corpus.Mark
	var note, link string
	cmd := d.command(&cobra.Command{
		Use: "mark ID... [STATUS]", Short: "Change a finding's status, note or link", Args: arguments(1, unlimited),
		Long:    "Change a finding's status, note or link. The statuses are " + join(corpus.Statuses()) + ".",
		Example: "  irsift triage mark 3fa confirmed --link https://example.org/bugs/1\n  irsift triage mark 3fa 9c0 duplicate --of 71b",
	}, func(cmd *cobra.Command, db *corpus.DB, ids []string) error {
		if last := ids[len(ids)-1]; len(ids) > 1 && strings.Trim(last, "0123456789abcdef") != "" {
			mark.Status, ids = corpus.Status(last), ids[:len(ids)-1]
		} else if mark.Of != "" {
			mark.Status = corpus.Duplicate
		}
		if cmd.Flags().Changed("note") {
			mark.Note = &note
		}
		if cmd.Flags().Changed("link") {
			mark.Link = &link
		}
		if mark == (corpus.Mark{}) {
			return usageError(cmd, errors.New("give a status after the ID, or --note or --link"))
		}
		marked, err := db.Mark(mark, ids...)
		if err != nil {
			return err
		}
		return printFindings(marked)
	})
	cmd.Flags().StringVar(&mark.Of, "of", "", "the `ID` of the finding that a duplicate repeats")
	cmd.Flags().StringVar(&note, "note", "", "any `text`; empty to remove it")
	cmd.Flags().StringVar(&link, "link", "", "the `URL` of a bug report; empty to remove it")
	return cmd
}

func mergeCommand(d *database) *cobra.Command {
	return &cobra.Command{
		Use: "merge FILE...", Short: "Add what other databases know", Args: arguments(1, unlimited),
		RunE: func(_ *cobra.Command, paths []string) error {
			others := make([]*corpus.DB, len(paths))
			for i, path := range paths {
				var err error
				if others[i], err = corpus.Open(path); err != nil {
					return err
				}
			}
			db, err := d.create()
			if err != nil {
				return err
			}
			for i, other := range others {
				r, err := db.Merge(other)
				if err != nil {
					return err
				}
				fmt.Printf("%s: %d new, %d regressed, %d updated\n", paths[i], len(r.New), len(r.Regressed), len(r.Findings)-len(r.New)-len(r.Regressed))
			}
			return nil
		},
	}
}

func exportCommand(d *database) *cobra.Command {
	var r replayFlags
	var options corpus.ExportOptions
	cmd := d.findingCommand("export", "Print a finding as a case, a test or a bug report", func(cmd *cobra.Command, db *corpus.DB, f corpus.Finding) error {
		options.Options, options.OtherReleases = r.Options, true
		text, err := db.Export(cmd.Context(), f, options)
		if err != nil {
			return err
		}
		return write(text)
	})
	cmd.Long = `Print a finding in one of these formats:

  case      the reduced case, which 'irsift check' replays
  markdown  a bug report
  lit       a test that fails under lit and FileCheck until the bug is fixed
  program   a program with @main that shows a miscompile without irsift
  mir       MIR from just before llc's first bad pass, with its RUN line

The last three run the compiler, which must still have the bug.`
	cmd.Flags().StringVar(&options.Format, "format", "case", "the `format`: "+join(corpus.Formats()))
	cmd.Flags().BoolVar(&options.Original, "original", false, "take the case as it was found")
	r.add(cmd)
	toolsFlag(cmd, &r.Tools)
	return cmd
}

// create speaks up about an empty file, which may be one from mktemp, or all that a full disk has left.
func (d *database) create() (*corpus.DB, error) {
	if info, err := os.Stat(d.path); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		fmt.Fprintln(os.Stderr, inline("warning: "+d.path+" has zero bytes, so it starts as a new database, with no earlier findings"))
	}
	return corpus.Create(d.path)
}
