package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/fuzz/guided"
	"github.com/irsift/irsift/oracle"
)

// replayFlags say how to run the commands of stored cases. A database can come
// from anywhere, so they are never trusted unasked.
type replayFlags struct {
	oracle.Options
	trust bool
}

func (r *replayFlags) add(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&r.Timeout, "timeout", oracle.DefaultTimeout, "how long one run of the compiler may take")
	faultsFlag(cmd, &r.Faults)
	trustFlag(cmd, &r.trust)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if r.Untrusted = !r.trust; r.Timeout <= 0 {
			return errors.New("--timeout must be positive")
		}
		// A typo here would otherwise skip every finding.
		_, err := oracle.NewTarget(cmd.Context(), embeddedTarget, oracle.Options{Faults: r.Faults})
		if err == nil && r.Tools != "" && len(r.Tools.FindAll("opt"))+len(r.Tools.FindAll("llc")) == 0 {
			err = fmt.Errorf("there is no opt or llc for --llvm %s", r.Tools)
		}
		return err
	}
}

func recheckCommand(d *database) *cobra.Command {
	var r replayFlags
	cmd := d.command(&cobra.Command{
		Use: "recheck [ID...]", Short: "Replay findings, close what is fixed and reopen what is back",
		Long:    "Replay findings, by default all that are open or fixed. The exit status is 1 if one has regressed.",
		Example: "  irsift triage recheck\n  irsift triage recheck --llvm ~/llvm/build/bin",
	}, func(cmd *cobra.Command, db *corpus.DB, ids []string) error {
		list, err := chosenFindings(db, ids)
		if err != nil {
			return err
		}
		counts := map[corpus.Outcome]int{}
		err = db.Recheck(cmd.Context(), list, r.Options, func(f corpus.Rechecked) {
			counts[f.Outcome]++
			if fmt.Println(inline(fmt.Sprintf("%-11s %s %s: %s", f.Outcome, f.ID, f.Kind, f.Title))); f.Why != "" {
				fmt.Printf("%11s %s\n", "", inline(f.Why))
			}
		})
		if err != nil {
			return err
		}
		var parts []string
		for _, outcome := range []corpus.Outcome{corpus.Reopened, corpus.Closed, corpus.Flaky, corpus.StillBad, corpus.StillFixed, corpus.Skipped} {
			if counts[outcome] > 0 {
				parts = append(parts, fmt.Sprint(counts[outcome], " ", outcome))
			}
		}
		fmt.Println(strings.TrimSuffix(plural(len(list), "finding")+": "+strings.Join(parts, ", "), ": "))
		switch {
		case counts[corpus.Reopened] > 0:
			return statusFinding
		case len(list) > 0 && counts[corpus.Skipped] == len(list):
			return statusInconclusive
		}
		return nil
	})
	r.add(cmd)
	toolsFlag(cmd, &r.Tools)
	return cmd
}

func chosenFindings(db *corpus.DB, ids []string) (list []corpus.Finding, err error) {
	if len(ids) == 0 {
		return db.List(corpus.Query{Statuses: []corpus.Status{corpus.AnyOpen, corpus.Fixed}})
	}
	for _, id := range ids {
		f, err := db.Get(id)
		if err != nil {
			return nil, err
		}
		list = append(list, f)
	}
	return list, nil
}

func bisectCommand(d *database) *cobra.Command {
	var r replayFlags
	var releases []string
	cmd := d.findingCommand("bisect", "Name a finding's first bad pass and release", func(cmd *cobra.Command, db *corpus.DB, f corpus.Finding) error {
		b, err := db.Bisect(cmd.Context(), f, convert[oracle.Tools](releases), r.Options)
		if err != nil {
			return err
		}
		return showBisection(b)
	})
	r.add(cmd)
	cmd.Flags().StringSliceVar(&releases, "llvm", nil, "the `releases` or bin folders to try (default all on the PATH)")
	return cmd
}

func showBisection(b corpus.Bisection) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, t := range b.Trials {
		result := "cannot tell: " + t.Why
		if t.Bad {
			result = "bad"
		} else if t.Good {
			result = "good"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", inline(t.Program), inline(t.Version), inline(result))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if b.FirstBad == "" {
		fmt.Println("\nNone of them shows the finding.")
		return statusInconclusive
	}
	fmt.Printf("\nfirst bad pass:    %s\n", inline(cmp.Or(b.Pass, "unknown; it is none that can be skipped or stopped at")))
	if len(b.Trials) > 1 {
		before := "no earlier one is known to be good"
		if b.LastGood != "" {
			before = "after " + b.LastGood
		}
		fmt.Printf("first bad release: %s (%s)\n", b.FirstBad, before)
	}
	if b.FixedIn != "" {
		fmt.Printf("fixed in:          %s\n", b.FixedIn)
	}
	return nil
}

func addCommand(d *database) *cobra.Command {
	var r replayFlags
	var specs []string
	cmd := &cobra.Command{
		Use: "add FILE...", Short: "Judge files or folders from elsewhere, and reduce and store what fails", Args: arguments(1, unlimited),
		Example: "  irsift triage add crashes/ --target 'llc -O2'",
		RunE: func(cmd *cobra.Command, paths []string) error {
			var worst status
			judged := false
			options := corpus.ImportOptions{Options: r.Options, Decode: guided.Crasher, Each: func(file corpus.Imported) {
				worst, judged = max(worst, showImported(file)), judged || file.Verdict.Kind != oracle.Inconclusive
			}}
			r.Untrusted = false
			var err error
			if options.Targets, err = newTargets(cmd.Context(), specs, r.Options); err != nil {
				return err
			}
			db, err := d.create()
			if err != nil {
				return err
			}
			report, err := db.Import(cmd.Context(), paths, options)
			switch {
			case err != nil:
				return err
			case report.HasNews():
				return statusFinding
			case !judged:
				return statusInconclusive
			}
			return worst
		},
	}
	r.add(cmd)
	toolsFlag(cmd, &r.Tools)
	cmd.Flags().StringArrayVar(&specs, "target", nil, targetHelp+"; may be repeated (default from each file)")
	return cmd
}

func showImported(file corpus.Imported) status {
	if _, invalid := errors.AsType[*text.Error](file.Err); invalid {
		fmt.Fprintln(os.Stderr, file.Err)
		return statusFinding
	}
	switch {
	case file.Err != nil:
		fmt.Fprintln(os.Stderr, inline(file.Path+": "+file.Err.Error()))
		return statusUsage
	case file.Verdict.IsFinding():
		fmt.Printf("%s: %s\n", inline(file.Path), announcement(file.Finding, file.IsNews))
	default:
		fmt.Printf("%s: %s: %s, on %s\n", inline(file.Path), file.Verdict.Kind, titleOf(file.Verdict), inline(file.Verdict.Target))
	}
	return 0
}
