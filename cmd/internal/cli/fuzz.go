package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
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
	deadline              time.Duration
}

func fuzzCommand() *cobra.Command {
	var f fuzzFlags
	cmd := &cobra.Command{
		Use: "fuzz", Short: "Generate programs, judge a compiler on them, and store what fails", Args: arguments(0, 0),
		Example: "  irsift fuzz --fault all --time 20s\n  irsift fuzz --target 'opt-22 -O2' --time 5m\n  irsift fuzz --llvm 22 --corpus llvm/test/Transforms --time 8h\n" +
			"  irsift fuzz --llvm new/bin --baseline old/bin --focus licm --time 5m",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if f.nats != "" && (cmd.Flags().Changed("jobs") || cmd.Flags().Changed("timeout")) {
				return errors.New("with --nats, give --jobs and --timeout to each worker")
			}
			if cmd.Flags().Changed("baseline") && (f.Baseline == "" || f.nats != "") {
				return errors.New("--baseline needs a release or a bin folder, and does not work with --nats")
			}
			if !cmd.Flags().Changed("seed") {
				f.Seed = uint64(rand.Uint32())
			}
			if f.deadline > 0 {
				f.Deadline = time.Now().Add(f.deadline)
			}
			useCores(f.Jobs)
			return f.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.specs, "target", nil, targetHelp+"; may be repeated (default the embedded ones, or a mix with --llvm)")
	flags.StringArrayVar(&f.corpus, "corpus", nil, "mutate and splice the functions of the .ll and .bc files in this `folder`; may be repeated")
	flags.BoolVar(&f.NoFeedback, "no-feedback", false, "do not keep and mutate the programs that reach something new")
	flags.BoolVar(&f.NoCoverage, "no-coverage", false, "do not watch which blocks of LLVM's code run")
	flags.StringArrayVar(&f.Focus, "focus", nil, "spend the time on the pass of this `name`, or on LLVM's functions that have it in theirs; may be repeated")
	flags.StringVar((*string)(&f.Baseline), "baseline", "", "report only what the LLVM of this `release` or bin folder gets right")
	flags.DurationVar(&f.Time, "time", 0, "stop generating after this long (default at Ctrl-C)")
	flags.DurationVar(&f.deadline, "deadline", 0, "end within this long, and leave what is not reduced for the next run")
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
	if f.Time < 0 || f.deadline < 0 || f.Cases < 0 || f.Jobs < 0 || f.target.Timeout <= 0 {
		return errors.New("--time, --deadline, --cases, --jobs and --timeout must be positive")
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
	f.DB, err = f.db.create()
	return err
}

// emptyReports comes first. A bad path must not wait for the morning, nor last night's report pass for tonight's.
func (f *fuzzFlags) emptyReports() error {
	database, _ := os.Stat(f.db.path) // nil if it is not there yet
	absoluteDB, _ := filepath.Abs(f.db.path)
	for _, path := range []string{f.junit, f.markdown} {
		if path == "" {
			continue
		}
		report, _ := os.Stat(path)
		absolute, _ := filepath.Abs(path)
		if absolute == absoluteDB || os.SameFile(report, database) {
			return fmt.Errorf("%s is the database, and cannot be a report too", path)
		}
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func (f *fuzzFlags) writeReports(s fuzz.Summary, problem error) (err error) {
	if f.markdown != "" {
		lead := fmt.Sprintf("%s; seed %d", tally(s), s.Seed)
		for _, line := range f.reachLines(s) {
			lead += "; " + line
		}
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
		line := fmt.Sprintf("fuzzing %s with seed %d", target, f.Seed)
		if !target.Compares() {
			line += "; " + target.Caveat()
		}
		shown.say(inline(line))
	}
	if c := f.Corpus; c != nil {
		shown.say(fmt.Sprintf("mutating %s from %s", plural(c.Functions(), "function"), plural(c.Files, "file")))
		if len(c.Unread) > 0 {
			first, _, _ := strings.Cut(c.Unread[0].Error(), "\n")
			shown.say(inline(fmt.Sprintf("%s cannot be read, such as %s", plural(len(c.Unread), "other file"), first)))
		}
	}
	f.Progress = func(s fuzz.Summary) { shown.set(strings.TrimSuffix(tally(s)+"; "+s.Doing, "; ")) }
	f.Found = func(found corpus.Finding, isNews bool) { shown.say(announcement(found, isNews)) }
	f.Notice = shown.say
	return fuzz.Run(ctx, f.Options)
}

func (f *fuzzFlags) run(ctx context.Context) error {
	if err := f.emptyReports(); err != nil {
		return err
	}
	if err := f.setUp(ctx); err != nil {
		return errors.Join(err, f.writeReports(fuzz.Summary{Seed: f.Seed}, err))
	}
	s, failure := f.campaign(ctx)
	problem := failure
	if failure == nil && (ctx.Err() == nil || s.Cases+s.CrashOnly > 0) {
		problem = f.doubt(s)
	}
	err := errors.Join(failure, f.writeReports(s, problem))
	switch {
	case s.Targets == nil: // it never began
	case f.json:
		err = errors.Join(err, printJSON(s))
	default:
		err = errors.Join(err, f.summarise(s, cmp.Or(problem, err)))
	}
	switch {
	case err != nil:
		return err
	case s.HasNews():
		return statusFinding
	case problem != nil:
		fmt.Fprintln(os.Stderr, problem)
		return statusInconclusive
	}
	return nil
}

// doubt says why a campaign that found nothing has not shown that there is nothing, or returns nil.
func (f *fuzzFlags) doubt(s fuzz.Summary) error {
	var idle []string
	for _, focus := range s.Focus {
		if focus.Changed == 0 {
			idle = append(idle, focus.Name)
		}
	}
	switch programs := s.Cases + s.CrashOnly; {
	case programs == 0 && f.Focus != nil && s.Blocks > 0:
		return fmt.Errorf("the focus never fired: no target has a pass or a function named %s; a packaged LLVM names only those that it exports", inline(strings.Join(idle, " or ")))
	case programs == 0 && f.Focus != nil:
		return fmt.Errorf("the focus never fired: no target has a pass named %s, and functions can be watched only with coverage", inline(strings.Join(idle, " or ")))
	case skipped(s) == programs || s.Cases > 0 && s.Conclusive == 0:
		return errors.New("no program was judged conclusively")
	case idle != nil && (f.Focus != nil || len(idle) == len(s.Focus)): // of the passes that a target names, some may only prepare
		return fmt.Errorf("the focus never fired: %s acted on no program", inline(strings.Join(idle, " and ")))
	case s.UnjudgedByBaseline > 0:
		return fmt.Errorf("the baseline could not judge %s", plural(s.UnjudgedByBaseline, "failure"))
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
	share := func(n int) float64 { return 100 * float64(n) / float64(max(programs, 1)) }
	judged := fmt.Sprintf("%.1f%% conclusive", share(s.Conclusive))
	if s.CrashOnly > 0 {
		judged += fmt.Sprintf(", %.1f%% compiled only", share(programs-s.Conclusive-skipped(s)))
	}
	return fmt.Sprintf("%s in %v (%.0f/s), %s, %s (%d new, %d regressed)",
		plural(programs, "program"), time.Duration(s.Seconds*float64(time.Second)).Round(time.Second), float64(programs)/max(s.Seconds, 1e-3),
		judged, plural(len(s.Findings), "finding"), len(s.New), len(s.Regressed))
}

// printCommonest prints the reasons with the highest counts.
func printCommonest(format string, counts map[string]int, most int) {
	reasons := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for _, reason := range reasons[:min(len(reasons), most)] {
		fmt.Printf(format, counts[reason], inline(reason))
	}
}

func (f *fuzzFlags) summarise(s fuzz.Summary, problem error) error {
	const mostShown = 3
	fmt.Println(tally(s))
	printCommonest("  %d inconclusive: %s\n", s.Inconclusive, mostShown)
	printCommonest("  %d with a bug of irsift's own, which is worth a report: %s\n", s.InternalErrors, mostShown)
	for _, t := range s.Targets {
		if len(s.Targets) > 1 {
			fmt.Println("  " + inline(t.String()))
		}
		if t.Caveat != "" {
			fmt.Println(strings.Repeat("  ", min(len(s.Targets), 2)) + inline(t.Caveat))
		}
	}
	for _, line := range f.reachLines(s) {
		fmt.Println("  " + inline(line))
	}
	if len(s.Findings) == 0 {
		if problem == nil {
			fmt.Println("\nNothing found. Next, run for longer, or try another --target; '--fault all' shows what findings look like.")
		}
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
