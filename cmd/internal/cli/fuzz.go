package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/fuzz"
	"github.com/irsift/irsift/oracle"
)

type fuzzFlags struct {
	fuzz.Options
	target oracle.Options
	specs  []string
	corpus []string
	db     database
	json   bool

	junit, markdown, nats string
}

func fuzzCommand() *cobra.Command {
	var f fuzzFlags
	cmd := &cobra.Command{
		Use: "fuzz", Short: "Generate programs, judge a compiler on them, and store what fails", Args: arguments(0, 0),
		Example: "  irsift fuzz --fault all --time 20s\n  irsift fuzz --target 'opt-22 -O2' --time 5m\n  irsift fuzz --llvm 22 --corpus llvm/test/Transforms --time 8h",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if f.nats != "" && (cmd.Flags().Changed("jobs") || cmd.Flags().Changed("timeout")) {
				return errors.New("with --nats, give --jobs and --timeout to each worker")
			}
			if !cmd.Flags().Changed("seed") {
				f.Seed = uint64(rand.Uint32())
			}
			useCores(f.Jobs)
			return f.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.specs, "target", nil, targetHelp+"; may be repeated (default the embedded ones, or a mix with --llvm)")
	flags.StringArrayVar(&f.corpus, "corpus", nil, "mutate and splice the functions of the .ll and .bc files in this `folder`; may be repeated")
	flags.BoolVar(&f.NoFeedback, "no-feedback", false, "do not keep and mutate the programs that reach something new")
	flags.DurationVar(&f.Time, "time", 0, "stop generating after this long (default at Ctrl-C)")
	flags.IntVar(&f.Cases, "cases", 0, "stop after this many cases")
	flags.Uint64Var(&f.Seed, "seed", 0, "the seed of the campaign (default random)")
	flags.IntVarP(&f.Jobs, "jobs", "j", 0, "how many cores to use (default all)")
	flags.DurationVar(&f.target.Timeout, "timeout", oracle.DefaultTimeout, "how long one run of the compiler may take")
	flags.BoolVar(&f.json, "json", false, "print the summary as JSON")
	flags.StringVar(&f.junit, "junit", "", "write the findings to this `file` as JUnit XML")
	flags.StringVar(&f.markdown, "summary", "", "write a summary to this `file` as Markdown")
	flags.StringVar(&f.nats, "nats", "", "leave the work to each 'irsift worker' on the NATS server at this `URL`")
	f.db.flag(cmd)
	faultsFlag(cmd, &f.target.Faults)
	toolsFlag(cmd, &f.target.Tools)
	return cmd
}

func (f *fuzzFlags) setUp(ctx context.Context) (err error) {
	if f.Time < 0 || f.Cases < 0 || f.Jobs < 0 || f.target.Timeout <= 0 {
		return errors.New("--time, --cases, --jobs and --timeout must be positive")
	}
	if f.specs == nil {
		f.specs = oracle.DefaultTargets(ctx, f.target.Tools)
	}
	if f.Targets, err = newTargets(ctx, f.specs, f.target); err != nil {
		return err
	}
	if f.corpus != nil {
		if f.Corpus, err = fuzz.ReadCorpus(ctx, f.corpus, f.target.Tools); err != nil {
			return err
		}
	}
	if f.DB, err = corpus.Create(f.db.path); err != nil {
		return err
	}
	// A bad path must not wait for the morning, nor last night's report pass for tonight's.
	for _, path := range []string{f.junit, f.markdown} {
		if path != "" && err == nil {
			err = emptyReport(path, f.db.path)
		}
	}
	return err
}

func emptyReport(path, db string) error {
	report, _ := os.Stat(path) // nil if it is not there yet
	if database, err := os.Stat(db); err == nil && os.SameFile(report, database) {
		return fmt.Errorf("%s is the database, and cannot be a report too", path)
	}
	return os.WriteFile(path, nil, 0o666)
}

func (f *fuzzFlags) writeReports(s fuzz.Summary, problem error) (err error) {
	if f.markdown != "" {
		lead := fmt.Sprintf("%s; seed %d", tally(s), s.Seed)
		if problem != nil {
			lead += "; " + problem.Error()
		}
		err = os.WriteFile(f.markdown, s.Markdown(lead), 0o666)
	}
	if f.junit == "" {
		return err
	}
	report, junitErr := f.DB.JUnit(s.Report, s.Seconds, problem)
	return errors.Join(err, junitErr, os.WriteFile(f.junit, report, 0o666))
}

func (f *fuzzFlags) campaign(ctx context.Context) (s fuzz.Summary, err error) {
	shown := newProgress()
	defer shown.stop()
	if f.nats != "" {
		if f.NATS, err = connect(f.nats, shown.say); err != nil {
			return s, err
		}
		defer f.NATS.Close()
	}
	for _, target := range f.Targets {
		shown.say(fmt.Sprintf("fuzzing %s with seed %d", target, f.Seed))
	}
	if c := f.Corpus; c != nil {
		shown.say(fmt.Sprintf("mutating %s from %s", plural(c.Functions(), "function"), plural(c.Files, "file")))
		if len(c.Unread) > 0 {
			first, _, _ := strings.Cut(c.Unread[0].Error(), "\n")
			shown.say(inline(fmt.Sprintf("%s cannot be read, such as %s", plural(len(c.Unread), "other file"), first)))
		}
	}
	f.Progress = func(s fuzz.Summary) { shown.set(tally(s)) }
	f.Found = func(found corpus.Finding, isNews bool) { shown.say(announcement(found, isNews)) }
	f.Notice = shown.say
	return fuzz.Run(ctx, f.Options)
}

func (f *fuzzFlags) run(ctx context.Context) error {
	if err := f.setUp(ctx); err != nil {
		return err
	}
	s, err := f.campaign(ctx)
	problem := err
	if err == nil && skipped(s) == s.Cases+s.CrashOnly && (skipped(s) > 0 || ctx.Err() == nil) {
		problem = errors.New("no program was judged conclusively")
	}
	if err = errors.Join(err, f.writeReports(s, problem)); err != nil {
		return err
	}
	if f.json {
		err = printJSON(s)
	} else {
		err = f.summarise(s)
	}
	switch {
	case err != nil:
		return err
	case s.HasNews():
		return statusFinding
	case problem != nil:
		return statusInconclusive
	}
	return nil
}

func announcement(f corpus.Finding, isNews bool) string {
	age := "known"
	if isNews {
		age = string(f.Status)
	}
	return inline(fmt.Sprintf("%s %s %s: %s (%s)", age, f.ID, f.Kind, f.Title, plural(f.Instructions, "instruction")))
}

func skipped(s fuzz.Summary) (n int) {
	for _, count := range s.Inconclusive {
		n += count
	}
	return n
}

func tally(s fuzz.Summary) string {
	programs := s.Cases + s.CrashOnly
	return fmt.Sprintf("%s in %v (%.0f/s), %.1f%% conclusive, %s (%d new, %d regressed)",
		plural(programs, "program"), time.Duration(s.Seconds*float64(time.Second)).Round(time.Second), float64(programs)/max(s.Seconds, 1e-3),
		100*float64(programs-skipped(s))/float64(max(programs, 1)), plural(len(s.Findings), "finding"), len(s.New), len(s.Regressed))
}

func (f *fuzzFlags) summarise(s fuzz.Summary) error {
	fmt.Println(tally(s))
	const mostShown = 3
	reasons := slices.SortedFunc(maps.Keys(s.Inconclusive), func(a, b string) int {
		return cmp.Or(s.Inconclusive[b]-s.Inconclusive[a], cmp.Compare(a, b))
	})
	for _, reason := range reasons[:min(len(reasons), mostShown)] {
		fmt.Printf("  %d inconclusive: %s\n", s.Inconclusive[reason], inline(reason))
	}
	if len(s.Findings) == 0 {
		fmt.Println("\nNothing found. Next, run for longer, or try another --target; '--fault all' shows what findings look like.")
		return nil
	}
	fmt.Println()
	err := printFindings(s.Findings)
	id, db := slices.Concat(s.Regressed, s.New, []string{s.Findings[0].ID})[0], ""
	if f.db.path != defaultDB {
		db = " " + oracle.JoinCommand([]string{"--db", f.db.path})
	}
	fmt.Printf("\nNext:\n  irsift triage show %s%s\n  irsift triage export %[1]s%[2]s > bug.ll\n  irsift check bug.ll\n", id, db)
	return err
}
