package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/reduce"
)

type reduceFlags struct {
	reduce.FileOptions
	test      string
	testArgs  []string
	printOnly bool
	verbose   bool
	language  string
}

func reduceCommand() *cobra.Command {
	var r reduceFlags
	cmd := &cobra.Command{
		Use:   "reduce FILE [--test SCRIPT | --target T | -- COMMAND...]",
		Short: "Make a failing file as small as it can be",
		Long: "Make a failing file as small as it can be.\n\n" +
			"With no test, it finds out how the file fails: from its case header, its RUN lines, or by\n" +
			"trying opt and llc. In COMMAND, {} stands for the file; without {} it is on stdin.",
		Example: "  reduce crash.ll\n  reduce crash.ll -- llc -global-isel -o /dev/null {}\n  reduce --test=interesting.sh big.bc\n" +
			"  reduce clang-crash.sh\n  reduce a.c -- clang -O2 -c\n  reduce f.mir -- llc -run-pass=greedy -o /dev/null {}",
		RunE: r.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&r.Output, "output", "o", "", "the result's `file` (default reduced.ll, or reduced.bc for bitcode)")
	flags.BoolVar(&r.InPlace, "in-place", false, "replace the input with the result")
	flags.IntVarP(&r.Jobs, "jobs", "j", 1, "how many tests to run at once; 0 for every core")
	flags.StringVar(&r.test, "test", "", "a `script` that succeeds if the file it is given is interesting")
	flags.StringArrayVar(&r.testArgs, "test-arg", nil, "an `argument` for the script, before the file")
	flags.StringVar(&r.Target, "target", "", targetHelp)
	flags.BoolVar(&r.NoUB, "no-ub", false, "keep the program free of undefined behaviour, by the interpreter")
	flags.BoolVar(&r.KeepCommand, "keep-command", false, "do not reduce the command's passes and options")
	flags.BoolVar(&r.Thorough, "thorough", false, "spend many more tests on the last few bytes")
	flags.DurationVar(&r.Timeout, "timeout", 0, "how long one test may take (default from the first run)")
	flags.StringSliceVar(&r.Passes, "delta-passes", nil, "use only these `reductions`")
	flags.StringSliceVar(&r.SkipPasses, "skip-delta-passes", nil, "do not use these `reductions`")
	flags.BoolVar(&r.printOnly, "print-delta-passes", false, "list the reductions")
	flags.IntVar(&r.MaxRounds, "max-pass-iterations", 0, "repeat the reductions at most this often (default while they help)")
	flags.BoolVar(&r.Bitcode, "output-bitcode", false, "write the result as bitcode")
	flags.BoolVar(&r.TestBitcode, "write-tmp-files-as-bitcode", false, "give the test bitcode")
	flags.StringVarP(&r.language, "language", "x", "ir", "the input's language, ir or mir, which its text says too")
	flags.BoolVar(&r.ToMIR, "to-mir", false, "go on from the reduced IR to the MIR of the pass of llc that fails")
	flags.StringVar(&r.Triple, "mtriple", "", "the `triple` of MIR that names none, for a test script")
	flags.BoolVarP(&r.verbose, "verbose", "v", false, "print a line for each round of tests")
	faultsFlag(cmd, &r.Faults)
	toolsFlag(cmd, &r.Tools)
	trustFlag(cmd, &r.Trust)
	// llvm-reduce's options that change nothing here are accepted, so that its scripts run.
	for _, name := range []string{"abort-on-invalid-reduction", "aggressive-named-md-reduction", "preserve-debug-environment", "skip-verify-interesting-after-counting-chunks"} {
		flags.Bool(name, false, "")
		flags.Lookup(name).Hidden = true
	}
	for _, name := range []string{"starting-granularity-level", "reduce-callsite-inline-threshold", "ir-passes"} {
		flags.String(name, "", "")
		flags.Lookup(name).Hidden = true
	}
	return cmd
}

// doubleDashes lets long options start with one dash, as LLVM's do.
func doubleDashes(cmd *cobra.Command, args []string) []string {
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		flag := cmd.Flags().Lookup(name)
		if len(name) == 1 {
			flag = cmd.Flags().ShorthandLookup(name)
		}
		if !strings.HasPrefix(args[i], "-") || flag == nil && name != "help" && name != "version" {
			continue
		}
		if args[i] = "-" + strings.TrimLeft(args[i], "-"); len(name) > 1 {
			args[i] = "-" + args[i]
		}
		if flag != nil && !hasValue && flag.NoOptDefVal == "" {
			i++
		}
	}
	return args
}

func (r *reduceFlags) run(cmd *cobra.Command, args []string) error {
	if r.printOnly {
		fmt.Println(strings.Join(reduce.Passes(), "\n"))
		return nil
	}
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, r.Command = args[:dash], args[dash:]
	}
	if err := arguments(1, 1)(cmd, args); err != nil {
		return err
	}
	switch ways := slices.DeleteFunc([]bool{r.test != "", r.Target != "", r.Command != nil}, func(given bool) bool { return !given }); {
	case r.language != "ir" && r.language != "mir":
		return errors.New("only IR and MIR can be reduced, not " + r.language)
	case len(ways) > 1:
		return usageError(cmd, errors.New("give only one of --test, --target and a command"))
	case r.test != "":
		r.Script = append([]string{r.test}, r.testArgs...)
	case r.testArgs != nil:
		return usageError(cmd, errors.New("--test-arg needs --test"))
	}
	if r.Jobs <= 0 {
		r.Jobs = runtime.GOMAXPROCS(0)
	}
	return r.reduce(cmd.Context(), args[0])
}

func (r *reduceFlags) reduce(ctx context.Context, path string) error {
	start, shown := time.Now(), newProgress()
	var size string
	r.Say = shown.say
	r.Progress = func(p reduce.Progress) error {
		if p.Improved || size == "" {
			size = describeSize(p.Best.Size())
		}
		line := fmt.Sprintf("%s after %s; %s", size, plural(p.Runs, "run"), p.Step)
		if shown.set(line); r.verbose {
			shown.say(line)
		}
		return nil
	}
	s, err := reduce.File(ctx, path, r.FileOptions)
	if shown.stop(); s.Output == "" {
		return err
	}
	out := os.Stdout
	if s.Output == "-" {
		out = os.Stderr
	}
	if ctx.Err() != nil {
		fmt.Fprintln(out, "interrupted; this is the best so far")
	}
	fmt.Fprintf(out, "before:  %s\nafter:   %s, in %s and %v\n",
		describeSize(s.Before), describeSize(s.After), plural(s.Runs, "test run"), time.Since(start).Round(100*time.Millisecond))
	if s.Command != "" {
		fmt.Fprintf(out, "command: %s\nfailure: %s\n", s.Command, s.Verdict.Title)
	}
	for _, other := range s.Others {
		fmt.Fprintf(out, "also:    %s, in %s\n", other.Title, other.Path)
	}
	fmt.Fprintf(out, "wrote %s\n", s.Output)
	return err
}

func describeSize(s reduce.Size) string {
	if s.Instructions < 0 {
		return plural(s.Bytes, "byte")
	}
	return plural(s.Instructions, "instruction") + ", " + plural(s.Bytes, "byte")
}
