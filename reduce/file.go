package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/irsift/irsift/oracle"
)

// FileOptions say how a file fails, and what to do with the result. With no
// Script, Command or Target, [File] finds out for itself.
type FileOptions struct {
	Options
	// Script is a test as llvm-reduce takes it: it is given the file after
	// these words, and succeeds if the file is interesting.
	Script []string
	// Command fails on the file, which it gets in place of {} or on stdin.
	Command []string
	Target  string
	Faults  []string
	Tools   oracle.Tools
	// Trust allows any command that the file names.
	Trust bool
	// NoUB keeps to candidates that the interpreter finds well defined.
	NoUB bool
	// KeepCommand leaves the command's passes and options as they are.
	KeepCommand bool
	// ToMIR goes on from the reduced IR to the MIR of the pass of llc that fails.
	ToMIR bool
	// Triple says for what machine MIR is, if neither it nor the command does.
	Triple string
	// Timeout bounds one test. Zero chooses it from the first run.
	Timeout time.Duration

	Output  string // "-" for stdout
	InPlace bool
	// Bitcode writes the result as bitcode, and TestBitcode the candidates.
	Bitcode, TestBitcode bool
	// Say is told what the user should know as it happens.
	Say func(string)
}

// Size is the size of a module. Instructions is negative for text that was not parsed.
type Size struct{ Instructions, Bytes int }

// Size returns the candidate's size.
func (c Candidate) Size() Size {
	if c.Case == nil {
		return Size{-1, len(c.Text)}
	}
	return Size{c.Case.Module.NumInstrs(), len(c.Text)}
}

// Other is a different failure that was met, and saved.
type Other struct{ Path, Title string }

// Summary says what [File] did.
type Summary struct {
	Output        string // empty if nothing was written
	Before, After Size
	Runs          int
	// Command shows the failure on the result, and Verdict is what it shows. Both
	// are empty for a script.
	Command string
	Verdict oracle.Verdict
	Others  []Other
}

type job struct {
	FileOptions
	path  string
	file  *oracle.File
	input Candidate
	// extension is what the names of candidates end in.
	extension string
	// fromClang says that the command was found for a failure of clang, and confined that it comes from someone else's script.
	fromClang, confined bool
	machineOutput       string // where --to-mir writes
	unread              error  // why the file is no IR
	// unproven says that the test has not yet refused anything, and unsaved that the best is not yet on disk.
	unproven atomic.Bool
	unsaved  bool
	stream   bool // the output cannot be replaced
	firstRan time.Duration
	runs     int // outside the search
}

// File reduces a file, and keeps the best result so far on disk. If ctx ends, it
// returns a summary of that result with the error.
func File(ctx context.Context, path string, options FileOptions) (Summary, error) {
	j := &job{FileOptions: options, path: path}
	j.recheck, j.executed = true, j.NoUB
	if err := j.load(ctx); err != nil {
		return Summary{}, err
	}
	if j.ToMIR && (j.Script != nil || j.machine || j.stream || j.InPlace) {
		return Summary{}, errors.New("--to-mir takes IR and an llc command, and writes two new files")
	}
	if j.Script != nil {
		return j.withScript(ctx)
	}
	f, err := j.discover(ctx)
	if err != nil {
		return Summary{}, err
	}
	return j.withFailure(ctx, f)
}

func (j *job) say(message string) {
	if j.Say != nil {
		j.Say(message)
	}
}

func (j *job) load(ctx context.Context) (err error) {
	if err := j.check(); err != nil {
		return err
	}
	if j.file, err = oracle.ReadFile(ctx, j.path, j.Tools); err != nil {
		return err
	}
	if j.InPlace && j.file.IsQuoted() {
		return errors.New("--in-place would replace a page with its IR; give -o")
	}
	if j.extension = filepath.Ext(j.path); j.file.IsQuoted() || j.file.IsBitcode() || j.path == "-" {
		j.extension = ".ll"
	}
	if err := j.extractIR(ctx); err != nil {
		return err
	}
	j.input.Text = []byte(j.file.Text)
	switch j.input.Case, err = j.file.Case(); {
	case err != nil && j.NoUB:
		return err
	case err != nil && j.file.IsMIR():
		j.machine, j.extension = true, ".mir"
	case err != nil:
		j.unread = err
		j.say(fmt.Sprintf("warning: %v\nThe file can only be reduced as text, by top-level entity and by line.", err))
	case j.NoUB:
		j.input.Case = j.input.Case.Bounded()
		if err := j.input.Case.WellDefined(); err != nil {
			return fmt.Errorf("--no-ub needs an input that is well defined: %w", err)
		}
	}
	if err := j.chooseOutput(); err != nil || !j.Bitcode && !j.TestBitcode {
		return err
	}
	_, err = j.file.Assemble(ctx, nil, j.Tools)
	return err
}

func (j *job) commandSubject(command oracle.Command) commandSubject {
	s := commandSubject{Command: command}
	if s.FileName = "case" + j.extension; j.machine && !slices.ContainsFunc(s.Args, func(arg string) bool { return strings.Contains(arg, "{}") }) &&
		s.Tool() == "llc" { // which takes stdin for IR
		s.Args = append(s.Args, "{}")
	}
	if j.TestBitcode || j.file.IsBitcode() {
		s.FileName = "case.bc"
		s.encode = func(ctx context.Context, text []byte) ([]byte, error) { return j.file.Assemble(ctx, text, j.Tools) }
	}
	return s
}

// scriptTimeout bounds the first run of a script, which may be a whole build.
const scriptTimeout = time.Hour

// timeout returns the limit on one test.
func (j *job) timeout() time.Duration {
	switch {
	case j.Timeout != 0:
		return j.Timeout
	case j.firstRan != 0:
		return timeoutAfter(j.firstRan)
	case j.Script != nil:
		return scriptTimeout
	}
	return oracle.DefaultTimeout
}

func (j *job) firstRun(ctx context.Context, s subject) (oracle.Verdict, error) {
	start := time.Now()
	v, err := s.judge(ctx, j.input)
	if j.runs++; v.Kind == oracle.Crash || v.Kind == oracle.Invalid || j.Script != nil && v.Kind == oracle.Pass {
		j.firstRan = time.Since(start)
	}
	return v, err
}

func (j *job) noteFlaky(flaky bool) {
	if flaky && j.retries == 0 {
		j.retries = flakyRetries
		j.say("warning: the test is flaky, so it is now asked several times about a candidate")
	}
}

// watch makes the reduction save each improvement.
func (j *job) watch(ctx context.Context, options *Options, render func(Candidate) []byte) {
	options.Progress = func(p Progress) error {
		j.noteFlaky(p.Flaky)
		if j.unsaved = j.unsaved || p.Improved; j.unsaved && !j.unproven.Load() {
			j.unsaved = false
			if err := j.save(ctx, render(p.Best), false); err != nil {
				return err
			}
		}
		if p.Runs += j.runs; j.Progress != nil {
			return j.Progress(p)
		}
		return nil
	}
}

func (j *job) guard(c Candidate) bool { return !j.NoUB || c.Case.WellDefined() == nil }

// verifyResult has LLVM check what irsift's own verifier may let through, with the newest llvm-as that accepts the original.
func (j *job) verifyResult(ctx context.Context, options *Options, command []string) {
	if j.machine {
		j.verifyMachineCode(ctx, options, command)
		return
	}
	assemblers := j.Tools.FindAll("llvm-as")
	accepts := func(ctx context.Context, tool string, code []byte) bool {
		_, err := oracle.Command{Args: []string{tool, "-disable-output"}, Timeout: scriptTimeout}.Output(ctx, code)
		return err == nil
	}
	// The original may be large, so it is read only once a result has been refused.
	chosen := sync.OnceValue(func() string {
		for _, tool := range slices.Backward(assemblers) {
			if accepts(ctx, tool, j.input.Text) {
				return tool
			}
		}
		return ""
	})
	options.isValid = func(ctx context.Context, c Candidate) bool {
		return assemblers == nil || accepts(ctx, assemblers[len(assemblers)-1], c.Text) || chosen() == "" || accepts(ctx, chosen(), c.Text)
	}
}

func plain(c Candidate) []byte {
	if c.Case == nil {
		return c.Text
	}
	return c.Case.Text()
}

// needsOriginalText reports that no reprinted form of the input fails, as when the failure needs a comment or a use-list order.
func (j *job) needsOriginalText(ctx context.Context, best Candidate, test Test) bool {
	if j.input.Case == nil || best.Case == nil || best.Case.Module != j.input.Case.Module || j.NoUB || j.Passes != nil || j.SkipPasses != nil {
		return false
	}
	j.runs++
	if fails, err := test.Fails(ctx, best); fails || err != nil {
		return false
	}
	j.say("warning: no change to the IR keeps the failure; reducing the file as text")
	return true
}

func (j *job) withFailure(ctx context.Context, f *failure) (Summary, error) {
	f.subject = f.withTimeout(j.timeout())
	t, isTarget := f.subject.(targetSubject)
	f.options.Thorough = j.Thorough || f.pinned.Kind == oracle.Miscompile || isTarget && t.InProcess()
	if !isTarget {
		j.runs++
		if v, err := f.judge(ctx, Candidate{}); v.Shows(f.pinned) || err != nil {
			return Summary{}, cmp.Or(err, fmt.Errorf("%s fails in this way even on an empty module:\n%s", f.subject, v.Detail))
		}
	}
	if c, isCommand := f.subject.(commandSubject); isCommand {
		j.verifyResult(ctx, &f.options, c.Args)
	} else if !t.InProcess() {
		j.verifyResult(ctx, &f.options, nil)
	}
	f.guard = j.guard
	render := func(c Candidate) []byte {
		if f.options.machine {
			return append([]byte("# RUN: "+strings.ReplaceAll(f.String(), "{}", "%s")+"\n"), c.Text...)
		}
		return file(f.subject, c)
	}
	j.watch(ctx, &f.options, render)
	err := f.reduce(ctx, j.timeout(), j.KeepCommand)
	if err == nil && !isTarget && j.needsOriginalText(ctx, f.best, TestFunc(func(ctx context.Context, c Candidate) (bool, error) { return f.shownBy(ctx, f.subject, c) })) {
		f.best = Candidate{Text: j.input.Text}
		err = f.shrink(ctx, j.timeout())
	}
	others, saveErr := j.saveOthers(f.others)
	s, err := j.conclude(ctx, Summary{Runs: f.runs, Command: f.String(), Verdict: f.verdict(ctx), Others: others}, f.best, render, errors.Join(err, saveErr))
	if err == nil && j.ToMIR {
		return j.toMIR(ctx, f, s)
	}
	return s, err
}

func (j *job) conclude(ctx context.Context, s Summary, best Candidate, render func(Candidate) []byte, err error) (Summary, error) {
	s.Before, s.After, s.Runs = j.input.Size(), best.Size(), s.Runs+j.runs
	saveErr := j.save(ctx, render(best), true)
	if saveErr == nil {
		s.Output = j.Output
	}
	return s, errors.Join(err, saveErr)
}
