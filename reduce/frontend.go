package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
	"github.com/irsift/irsift/reduce/internal/clang"
)

// This file turns a failure of clang into IR and a command. It runs clang up to the end of each stage: the
// front end, the optimiser, the backend. The first that fails is given the IR of the one before, in opt or llc.

// compilation is a job of clang's that may be run.
type compilation struct {
	clang.Job
	options oracle.Options
	source  []byte // in place of the job's {}
	name    string
}

func (c compilation) command(words []string) (oracle.Command, error) {
	command, err := oracle.NewCommand(words, c.options)
	command.FileName = c.name
	return command, err
}

func (c compilation) judge(ctx context.Context, action ...string) (oracle.Verdict, error) {
	command, err := c.command(c.Command(append(action, "-o", os.DevNull)...))
	if err != nil {
		return oracle.Verdict{}, err
	}
	return command.Judge(ctx, c.source)
}

func (c compilation) output(ctx context.Context, action ...string) ([]byte, error) {
	command, err := c.command(c.Command(append(action, "-o", "-")...))
	if err != nil {
		return nil, err
	}
	return command.Output(ctx, c.source)
}

// compilations returns the jobs of a reproducer, or of a command of clang's on source code, and otherwise none.
func (j *job) compilations(ctx context.Context) ([]compilation, error) {
	extension := filepath.Ext(j.path)
	isIR := slices.Contains([]string{".ll", ".bc", ".mir"}, extension) || j.file.IsBitcode() || j.file.IsQuoted()
	switch script := strings.TrimSuffix(j.path, extension) + ".sh"; {
	case isIR || j.Script != nil || j.Target != "":
		return nil, nil
	case len(j.Command) > 0 && clang.IsClang(j.Command[0]):
		return j.driverJobs(ctx)
	case j.Command != nil:
		return nil, nil
	case extension == ".sh" || strings.HasPrefix(strings.TrimSpace(j.file.Text), "# Crash reproducer for"):
		return j.scriptJobs(j.file)
	default:
		if beside, err := oracle.ReadFile(ctx, script, j.Tools); err == nil && strings.Contains(beside.Text, filepath.Base(j.path)) {
			return j.scriptJobs(beside)
		}
	}
	return nil, nil
}

// driverJobs asks clang what it would run.
func (j *job) driverJobs(ctx context.Context) (all []compilation, err error) {
	path, err := filepath.Abs(j.path)
	args := slices.DeleteFunc(slices.Clone(j.Command), func(arg string) bool {
		return arg == "{}" || sameFile(arg, path) || strings.HasPrefix(strings.TrimLeft(arg, "-"), "save-temps") // which splits the job
	})
	listing := oracle.JoinCommand(append(args, path))
	if err == nil && !slices.Contains(args, "-cc1") {
		listing, err = oracle.Command{Args: append(args, path, "-###")}.Errors(ctx)
	}
	for _, job := range clang.Jobs(listing) {
		if job.Source == path {
			all = append(all, compilation{Job: job.WithoutSideFiles(), options: oracle.Options{Timeout: j.frontTimeout()}})
		}
	}
	if err == nil && all == nil {
		err = fmt.Errorf("%s would not compile %s:\n%s", j.Command[0], j.path, strings.TrimSpace(listing))
	}
	return all, err
}

// frontTimeout allows for a large source.
func (j *job) frontTimeout() time.Duration { return cmp.Or(j.Timeout, 4*oracle.DefaultTimeout) }

var reproducerRelease = regexp.MustCompile(`(?m)^\s*# Crash reproducer for .*clang version (\d+)`)

func (j *job) scriptJobs(script *oracle.File) (all []compilation, err error) {
	for _, job := range clang.Jobs(script.Text) {
		c := compilation{Job: job, name: filepath.Base(job.Source), options: oracle.Options{Timeout: j.frontTimeout(), Confined: !j.Trust}}
		c.Job = c.WithoutSideFiles()
		if !j.Trust {
			if err := c.CheckHarmless(); err != nil {
				return nil, err
			}
		}
		if c.Program, err = j.clangFor(job.Program, script.Text); err != nil {
			return nil, err
		}
		if c.source, err = os.ReadFile(filepath.Join(filepath.Dir(script.Name), c.name)); err != nil {
			return nil, fmt.Errorf("the script's source must lie beside it: %w", err)
		}
		c.Source = "{}"
		all = append(all, c)
	}
	if all == nil {
		return nil, fmt.Errorf("%s is no crash reproducer of clang's: it has no command with -cc1", script.Name)
	}
	return all, nil
}

// clangFor returns the clang to run for the one that a script names. That may be any program, so it is run only if it is trusted or installed.
func (j *job) clangFor(named, script string) (string, error) {
	installed := j.Tools.FindAll("clang")
	if i := slices.IndexFunc(installed, func(program string) bool { return sameProgram(program, named) }); i >= 0 {
		return installed[i], nil
	}
	if _, err := exec.LookPath(named); err == nil && j.Trust && j.Tools == "" {
		return named, nil
	}
	program, err := j.Tools.Find("clang")
	if m := reproducerRelease.FindStringSubmatch(script); m != nil && slices.Contains(installed, "clang-"+m[1]) {
		program = "clang-" + m[1]
	}
	if err == nil && j.Tools == "" {
		j.say(fmt.Sprintf("the script names %s; running %s, unless --trust or --llvm says otherwise", named, program))
	}
	return program, err
}

func sameProgram(one, other string) bool {
	one, _ = exec.LookPath(one)
	other, _ = exec.LookPath(other)
	return sameFile(one, other)
}

// toolBeside returns the opt or llc that came with a clang, by its short name if it has one.
func toolBeside(program, tool string) string {
	path, _ := exec.LookPath(program)
	path, _ = filepath.EvalSymlinks(path)
	beside := filepath.Join(filepath.Dir(path), tool)
	for _, short := range oracle.Tools("").FindAll(tool) {
		if sameProgram(short, beside) {
			return short
		}
	}
	return beside
}

// extractIR makes the job one of IR and a command, if it is one of clang's.
func (j *job) extractIR(ctx context.Context) error {
	all, err := j.compilations(ctx)
	for _, c := range all {
		j.runs++
		v, err := c.judge(ctx, c.Action)
		if err != nil {
			return err
		}
		if v.Kind != oracle.Pass {
			return j.findStage(ctx, c, v)
		}
	}
	if all != nil {
		return fmt.Errorf("%s does not fail on %s when it compiles it; the assembler and the linker were not run", all[0].Program, j.path)
	}
	return err
}

func (j *job) findStage(ctx context.Context, c compilation, v oracle.Verdict) error {
	code, err := c.output(ctx, "-emit-llvm", "-disable-llvm-passes")
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && !v.IsFinding():
		return fmt.Errorf("clang does not crash, but refuses the source: %s", v.Title)
	case err != nil || c.Action == "-fsyntax-only":
		return fmt.Errorf("clang fails in its front end, before there is any IR: %s\nReduce the source with C-Vise: https://github.com/marxin/cvise", v.Title)
	}
	stage, attempts := "optimiser", c.optimisers(ctx, code)
	if optimised, err := c.output(ctx, "-emit-llvm"); err == nil {
		stage, attempts = "backend", c.backends(optimised)
		if ordered, err := c.output(ctx, "-emit-llvm", "-emit-llvm-uselists"); err == nil {
			attempts = append(attempts, c.backends(ordered)...)
		}
	}
	attempts = append(attempts, c.itself(code)...)
	for _, a := range attempts {
		j.runs++
		command, err := oracle.NewCommand(a.args, oracle.Options{Timeout: c.options.Timeout, Confined: c.options.Confined})
		if err != nil {
			continue
		}
		if again, _ := command.Judge(ctx, a.code); again.Kind == v.Kind && again.Failure.Key == v.Failure.Key {
			j.say(fmt.Sprintf("clang fails in its %s: %s", stage, v.Title))
			j.file = &oracle.File{Source: text.Source{Name: j.file.Name, Text: string(a.code)}}
			j.Command, j.fromClang, j.confined, j.extension, j.Tools = a.args, true, c.options.Confined, ".ll", ""
			return nil
		}
	}
	return cmp.Or(ctx.Err(), errors.New("clang fails in its "+stage+" only when it compiles the source, and not its IR: "+v.Title+"\nReduce the source with C-Vise"))
}

// attempt is a command that may fail on some IR as clang does.
type attempt struct {
	args []string
	code []byte
}

// optimisers tries the plain level first, as that is what a report would rather say.
func (c compilation) optimisers(ctx context.Context, code []byte) []attempt {
	opt := slices.Concat([]string{toolBeside(c.Program, "opt"), "-disable-output"}, c.Hidden())
	attempts := []attempt{{slices.Concat(opt, []string{c.Level()}), code}, {slices.Concat(opt, []string{c.Level(), "-disable-verify"}), code}}
	if printed, err := c.output(ctx, "-emit-llvm", "-mllvm", "-print-pipeline-passes"); err == nil {
		passes, _, _ := strings.Cut(string(printed), "\n")
		attempts = append(attempts, attempt{slices.Concat(opt, []string{"-passes=" + strings.TrimSuffix(passes, ",print")}), code})
	}
	return attempts
}

func (c compilation) backends(code []byte) (attempts []attempt) {
	level := strings.NewReplacer("-Os", "-O2", "-Oz", "-O2").Replace(c.Level())
	llc := slices.Concat([]string{toolBeside(c.Program, "llc"), level, "-o", os.DevNull}, c.Hidden())
	for _, more := range [][]string{nil, {"-filetype=obj"}, c.Backend(), append(c.Backend(), "-filetype=obj"), {"-disable-verify"}} {
		attempts = append(attempts, attempt{slices.Concat(llc, more), code})
	}
	return attempts
}

// itself gives the IR back to clang, for a failure that neither opt nor llc shows.
func (c compilation) itself(code []byte) (attempts []attempt) {
	for _, job := range []clang.Job{c.OnIR().Essentials(), c.OnIR()} {
		attempts = append(attempts, attempt{job.Command(c.Action, "-o", os.DevNull), code})
	}
	return attempts
}
