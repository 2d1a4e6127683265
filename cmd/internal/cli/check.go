package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/irsift/irsift/oracle"
)

type checkFlags struct {
	oracle.Options
	target, title, bisect string
	trust, mustRun, json  bool
	jobs                  int
	hasTimeout            bool
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use: "check FILE|DIR...", Short: "Give the verdict on cases, or on each function of your own IR", Args: arguments(1, unlimited),
		Example: "  irsift check bug.ll\n  irsift check build/ir --target 'opt-22 -O2'\n" +
			"  git bisect run sh -c 'ninja -C build opt || exit 125; irsift check --git-bisect --llvm build/bin bug.ll'",
		RunE: func(cmd *cobra.Command, paths []string) error {
			f.hasTimeout = cmd.Flags().Changed("timeout")
			useCores(f.jobs)
			return f.forGit(f.run(cmd.Context(), paths))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.target, "target", "", targetHelp+" (default from the case, or embedded:opt)")
	flags.DurationVar(&f.Timeout, "timeout", oracle.DefaultTimeout, "how long one file may take; unless given, 1 ms more for each instruction")
	flags.BoolVar(&f.mustRun, "must-run", false, "a case that is only compiled is inconclusive")
	flags.BoolVar(&f.json, "json", false, "print the verdict on each file and function as JSON")
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "how many cores to use (default all)")
	flags.StringVar(&f.title, "title", "", "a finding whose title lacks this `text` is inconclusive")
	flags.StringVar(&f.bisect, "git-bisect", "", "exit as 'git bisect run' expects, to find the commit of the `bug` or of its fix")
	flags.Lookup("git-bisect").NoOptDefVal = "bug"
	faultsFlag(cmd, &f.Faults)
	trustFlag(cmd, &f.trust)
	toolsFlag(cmd, &f.Tools)
	return cmd
}

// The statuses that 'git bisect run' knows besides 0 for an old commit and 1 for a new one.
const (
	bisectSkip  status = 125
	bisectAbort status = 255
)

// setUpError says that a compiler cannot be run, which under git may be so for this commit only.
type setUpError struct{ error }

func (e setUpError) Unwrap() error { return e.error }

// forGit keeps git from taking an error for a verdict on the commit.
func (f *checkFlags) forGit(err error) error {
	s, isStatus := errors.AsType[status](err)
	_, cannotRun := errors.AsType[setUpError](err)
	switch {
	case f.bisect == "" || errors.Is(err, context.Canceled):
		return err
	case s == statusInconclusive:
		return bisectSkip
	case err != nil && !isStatus:
		fmt.Fprintln(os.Stderr, err)
		if cannotRun {
			return bisectSkip
		}
		return bisectAbort
	case (s == statusFinding) == (f.bisect == "bug"):
		return statusFinding
	}
	return nil
}

// checked is what became of one file: an error, or verdicts.
type checked struct {
	path      string
	err       error
	whole     oracle.Verdict
	functions []oracle.Verdict
}

func (f *checkFlags) run(ctx context.Context, paths []string) error {
	switch {
	case f.bisect != "" && f.bisect != "bug" && f.bisect != "fix":
		return fmt.Errorf("--git-bisect takes bug or fix, not %q", f.bisect)
	case f.jobs < 0 || f.Timeout <= 0:
		return errors.New("--jobs and --timeout must be positive")
	}
	files, err := filesIn(paths)
	if err != nil {
		return err
	}
	f.Untrusted = f.target == "" && !f.trust
	c := &checker{checkFlags: f, files: len(files), targets: map[string]func() (*oracle.Target, error){}}
	results, err := c.checkAll(ctx, files)
	alone := len(paths) == 1 && files[0] == paths[0]
	switch {
	case err != nil:
		return err
	case alone && results[0].err != nil:
		return results[0].err
	case f.json:
		err = printChecked(results)
	case alone:
		err = showChecked(results[0])
	default:
		showAllChecked(results)
	}
	return cmp.Or(err, f.statusOf(results))
}

// filesIn puts the .ll and .bc files under each folder in its place.
func filesIn(paths []string) (files []string, err error) {
	for _, root := range paths {
		info, err := os.Stat(root)
		if err != nil && root != "-" {
			return nil, err
		}
		if root == "-" || !info.IsDir() {
			files = append(files, root)
			continue
		}
		// The separator makes the walk follow a root that is a link.
		err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if ext := strings.ToLower(filepath.Ext(path)); err == nil && !entry.IsDir() && (ext == ".ll" || ext == ".bc") {
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if files == nil {
		return nil, errors.New("there is no .ll or .bc file to check")
	}
	return files, nil
}

func (f *checkFlags) statusOf(results []checked) error {
	judged := false
	for _, r := range results {
		if r.whole.IsFinding() {
			return statusFinding
		}
		judged = judged || r.whole.Kind == oracle.Pass && (r.whole.Compared > 0 || !f.mustRun)
	}
	if !judged {
		return statusInconclusive
	}
	return nil
}

// checker judges files, and sets each target up once.
type checker struct {
	*checkFlags
	files int
	shown *progress

	mu      sync.Mutex
	targets map[string]func() (*oracle.Target, error)
	done    int
}

// checkAll returns an error only for what would be wrong with every file.
func (c *checker) checkAll(ctx context.Context, files []string) ([]checked, error) {
	c.shown = newProgress()
	defer c.shown.stop()
	results := make([]checked, len(files))
	jobs, working := errgroup.WithContext(ctx)
	jobs.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range files {
		jobs.Go(func() error {
			r := &results[i]
			r.path = path
			r.err = c.check(working, r)
			if r.err != nil {
				why, _, _ := strings.Cut(r.err.Error(), "\n")
				r.whole = oracle.Verdict{Kind: oracle.Inconclusive, Target: c.target, Title: inline(why)}
			}
			c.show(1, "")
			if _, cannotRun := errors.AsType[setUpError](r.err); cannotRun && c.target != "" {
				return r.err
			}
			return nil
		})
	}
	err := jobs.Wait()
	return results, cmp.Or(ctx.Err(), err)
}

// show counts finished files, and says what is being done.
func (c *checker) show(finished int, doing string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.done += finished
	if c.files > 1 {
		doing = strings.TrimSuffix(fmt.Sprintf("%s %d of %d files; %s", bar(c.done, c.files), c.done, c.files, doing), "; ")
	}
	if doing != "" {
		c.shown.set(doing)
	}
}

func (c *checker) check(ctx context.Context, r *checked) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	file, err := oracle.ReadFile(ctx, r.path, c.Tools)
	if err != nil {
		return err
	}
	read, err := file.Case()
	if err != nil {
		return err
	}
	timeout := c.Timeout
	if !c.hasTimeout { // a large module takes opt minutes, and is no hang
		timeout += (time.Duration(read.Module.NumInstrs()) * time.Millisecond).Truncate(time.Second)
	}
	if c.target == "" && read.Target == "" && read.Command != "" {
		r.whole, err = c.runCommand(ctx, read, timeout)
	} else {
		err = c.survey(ctx, r, read, timeout)
	}
	if err != nil {
		return setUpError{err}
	}
	if v := &r.whole; v.IsFinding() && !strings.Contains(v.Title, c.title) {
		v.Kind, v.Title = oracle.Inconclusive, fmt.Sprintf("another %s: %s", v.Kind, v.Title)
	}
	return nil
}

func (c *checker) runCommand(ctx context.Context, read *oracle.Case, timeout time.Duration) (oracle.Verdict, error) {
	args, err := oracle.SplitCommand(read.Command)
	if err != nil {
		return oracle.Verdict{}, err
	}
	command, err := oracle.NewCommand(args, c.Options)
	if err != nil {
		return oracle.Verdict{}, err
	}
	command.Timeout = timeout
	return command.Judge(ctx, read.Text())
}

func (c *checker) survey(ctx context.Context, r *checked, read *oracle.Case, timeout time.Duration) error {
	target, err := c.targetFor(ctx, read)
	if err != nil {
		return err
	}
	name := inline(r.path)
	c.show(0, "compiling "+name)
	r.whole, r.functions = target.WithTimeout(timeout).Survey(ctx, read, oracle.SurveyOptions{
		Jobs: runtime.GOMAXPROCS(0) / c.files,
		Progress: func(done, all int) {
			c.show(0, fmt.Sprintf("%s %d of %d functions of %s", bar(done, all), done, all, name))
		},
	})
	return nil
}

func (c *checker) targetFor(ctx context.Context, read *oracle.Case) (*oracle.Target, error) {
	spec, options := cmp.Or(c.target, read.Target, embeddedTarget), c.Options
	if options.Faults == nil {
		options.Faults = read.Faults
	}
	key := spec + "\n" + strings.Join(options.Faults, " ")
	c.mu.Lock()
	if c.targets[key] == nil {
		c.targets[key] = sync.OnceValues(func() (*oracle.Target, error) {
			target, err := oracle.NewTarget(ctx, spec, options)
			if err != nil {
				return nil, err
			}
			if warning := warningOf(target); warning != "" {
				c.shown.say(warning)
			}
			return target, needEmbedded(c.Faults, target)
		})
	}
	setUp := c.targets[key]
	c.mu.Unlock()
	return setUp()
}
