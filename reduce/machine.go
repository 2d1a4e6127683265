package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
	"github.com/irsift/irsift/reduce/internal/mir"
	"github.com/irsift/irsift/reduce/internal/search"
)

// byMachineCode reduces MIR: its machine functions, and then the IR that they hang on.
func byMachineCode(ctx context.Context, source string, test Test, options Options) (Progress, error) {
	file, err := mir.Parse(source)
	if err != nil {
		return Progress{Best: Candidate{Text: []byte(source)}}, fmt.Errorf("reading the MIR: %w", err)
	}
	first, _ := mir.Render(file)
	r := newRunner(first, mir.Render, test, options, func(c search.Candidate[*mir.File]) Candidate { return Candidate{Text: c.Text} })
	r.options.Thorough = true
	opening, cycle, naming := mir.Plan()
	progress, err := r.finish(ctx, func() error {
		// The IR is reduced first, as each change of it makes the tests of the code new ones.
		err := cmp.Or(r.steps(ctx, opening), reduceEmbedded(ctx, r))
		for err == nil {
			before := r.Accepted
			if err = r.cycle(ctx, cycle); err != nil || r.Accepted == before {
				break
			}
			err = reduceEmbedded(ctx, r)
		}
		return cmp.Or(err, r.run(ctx, naming))
	})
	if r.Accepted == 0 { // even printing it may lose the failure
		progress.Best.Text = []byte(source)
	}
	return progress, err
}

// reduceEmbedded tries the best file with the least IR that it can have, and else reduces that as any other.
func reduceEmbedded(ctx context.Context, r *runner[*mir.File]) error {
	file := r.Best.State
	c, err := (&oracle.File{Source: text.Source{Text: file.IR}}).Case()
	if file.IR == "" || err != nil {
		return nil //nolint:nilerr // IR that cannot be read stays as it is
	}
	triple, least := c.Module.Header().Triple, file.WithIR("", "f")
	if triple != "" && !r.options.hasTriple {
		least = file.WithIR(fmt.Sprintf("target triple = %q\ndefine void @f() {\n  ret void\n}\n", triple), "f")
	}
	err = r.run(ctx, mir.Step{
		Name: "IR", List: func(*mir.File) []search.Offer { return make([]search.Offer, 1) },
		Apply: func(*mir.File, []search.Item) *mir.File { return least },
	})
	if err != nil || r.Best.State.IR == least.IR {
		return err
	}
	with := func(c Candidate) search.Candidate[*mir.File] {
		defined := slices.DeleteFunc(slices.Clone(c.Case.Module.Funcs()), (*ir.Func).IsDecl)
		only := ""
		if len(defined) == 1 && len(defined[0].Name()) == 1 {
			only = defined[0].Name()
		}
		whole, _ := mir.Render(file.WithIR(string(c.Text), only))
		return whole
	}
	options, before := Options{Jobs: r.Jobs, suspect: file.Names()[0], retries: r.Retries, admits: true}, r.Runs
	options.isValid = func(ctx context.Context, c Candidate) bool {
		if c.Case.Module.Header().Triple != triple && !r.options.hasTriple {
			return false
		}
		isMissing := func(name string) bool { return c.Case.Module.Func(name) == nil || c.Case.Module.Func(name).IsDecl() }
		return !slices.ContainsFunc(with(c).State.Names(), isMissing) && (r.Admit == nil || r.Admit(ctx, with(c)))
	}
	options.Progress = func(p Progress) error {
		if r.Runs = before + p.Runs; p.Improved {
			r.Take(with(p.Best))
		}
		return r.Report(p.Step, p.Improved)
	}
	_, err = Case(ctx, c, TestFunc(func(ctx context.Context, c Candidate) (bool, error) { return r.Test(ctx, with(c)) }), options)
	return err
}

var (
	llcName       = regexp.MustCompile(`\bllc(-\d+)?\b`)
	machineOption = regexp.MustCompile(`-m(triple|cpu|attr|arch)[= ][\w.+,-]+`)
	tripleLine    = regexp.MustCompile(`target triple = "([\w.-]+)"`)
)

// verifyMachineCode has each candidate checked by an llc that accepts the original. Which llc, and for
// what machine, is read from the command, or else from the script and the file.
func (j *job) verifyMachineCode(ctx context.Context, options *Options, command []string) {
	programs, hints := j.Tools.FindAll("llc"), oracle.JoinCommand(command)
	slices.Reverse(programs)
	options.hasTriple = strings.Contains(hints, "-mtriple")
	if j.Script != nil {
		script, _ := os.ReadFile(j.Script[0]) // it may be on the PATH, and then says nothing
		hints = string(script[:min(len(script), 1<<16)]) + " " + oracle.JoinCommand(j.Script[1:])
	}
	if len(command) > 0 && (oracle.Command{Args: command}).Tool() == "llc" {
		programs = command[:1]
	} else if named := llcName.FindString(hints); named != "" && j.Tools == "" {
		programs = append([]string{named}, programs...)
	}
	args := []string{"-x=mir", "-run-pass=none", "-verify-machineinstrs", "-o", os.DevNull}
	if m := tripleLine.FindStringSubmatch(j.file.Text); m != nil {
		args = append(args, "-mtriple="+m[1])
	}
	for _, option := range machineOption.FindAllString(hints+" -mtriple="+j.Triple, -1) {
		name := option[:strings.IndexAny(option, "= ")] + "="
		args = slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg, name) && name != "-mattr=" })
		args = append(args, name+option[len(name):])
	}
	for _, program := range programs {
		verifier := oracle.Command{Args: append([]string{program}, args...), Timeout: max(j.timeout(), oracle.DefaultTimeout)}
		isValid := func(ctx context.Context, c Candidate) bool {
			_, err := verifier.Output(ctx, c.Text)
			return err == nil
		}
		if isValid(ctx, j.input) {
			options.isValid, options.admits = isValid, true
			return
		}
	}
	j.say("warning: no llc was found whose machine verifier accepts the file, so the result may not be valid MIR; --llvm and --mtriple say which to use")
}

// lowerToMIR returns the MIR just before the pass that fails, with a command that runs as little else as it can.
func (j *job) lowerToMIR(ctx context.Context, f *failure) (*failure, error) {
	if f.pinned.Kind == oracle.Miscompile || f.best.Case == nil || f.subject.options() == nil {
		return nil, errors.New("--to-mir needs llc to crash, hang or break its verifier on IR")
	}
	t, _ := f.subject.(targetSubject)
	if c, isCommand := f.subject.(commandSubject); isCommand {
		var err error
		if t.Target, err = oracle.NewTarget(ctx, oracle.JoinCommand(withoutFiles(c.Command)), oracle.Options{Timeout: j.timeout()}); err != nil {
			return nil, err
		}
	}
	_, v := t.Compile(ctx, f.best.Case.Module)
	if v.Case = f.best.Case; v.Kind == oracle.Pass {
		return nil, errors.New("the failure does not show when llc writes assembly, so no pass on MIR is at fault")
	}
	code, args, err := t.MIR(ctx, v)
	if err != nil {
		return nil, err
	}
	args = slices.DeleteFunc(withoutFiles(oracle.Command{Args: args}), func(arg string) bool { return arg == "-x=mir" })
	s := commandSubject{Command: oracle.Command{Args: append(args, "-o", os.DevNull, "{}"), Timeout: j.timeout(), FileName: "case.mir"}}
	if !strings.Contains(string(code), " bb.") {
		return nil, errors.New("llc fails as it selects instructions, before there is any machine code")
	}
	if v, err = s.judge(ctx, Candidate{Text: code}); !v.Shows(f.pinned) {
		return nil, cmp.Or(err, errors.New("the MIR shows another failure: "+v.Title))
	}
	return newFailure(s, v, Candidate{Text: code}, j.Options), nil
}

// toMIR goes on from reduced IR, and writes the MIR beside it.
func (j *job) toMIR(ctx context.Context, f *failure, s Summary) (Summary, error) {
	lowered, err := j.lowerToMIR(ctx, f)
	if err != nil {
		return s, err
	}
	j.say(fmt.Sprintf("wrote %s for: %s\ngoing on with: %s", s.Output, s.Command, lowered))
	j.file, j.input = &oracle.File{Source: text.Source{Name: j.file.Name, Text: string(lowered.best.Text)}}, lowered.best
	j.Output, j.Bitcode, j.ToMIR, j.runs = j.machineOutput, false, false, s.Runs
	j.machine, lowered.options.machine = true, true
	final, err := j.withFailure(ctx, lowered)
	final.Before, final.Others = s.Before, append(s.Others, final.Others...)
	return final, err
}
