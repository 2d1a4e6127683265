package oracle

import (
	"context"
	"errors"
	"math/bits"
	"runtime"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/harness"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/platform"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// SelfCheck is a whole program that shows a miscompile. It prints one line, and
// exits with 0 unless it has been miscompiled.
type SelfCheck struct {
	Module *ir.Module
	// Output is the right line.
	Output string
	// Certain is false if the compiled program has poison or undefined behaviour,
	// which a machine may happen to get right.
	Certain bool
	// Native says that the module is for this machine, so lli can run it.
	Native bool
	// ToHost, if not empty, is the command line of a filter that must come between opt and lli, as opt's options name another machine.
	ToHost string
	// Commands, if not empty, has a line for each that compiles, links and runs it as program.ll.
	// It then needs no C library, and starts at @_start.
	Commands string
}

// SelfCheck wraps a miscompile's case in a @main that checks what goes wrong. The
// interpreter has seen it pass as it is, and fail once the target has compiled it.
func (t *Target) SelfCheck(ctx context.Context, v Verdict) (SelfCheck, error) {
	if v.Kind != Miscompile || !v.Case.HasInputs() {
		return SelfCheck{}, errors.New("only a miscompile has a program that checks itself; the case alone shows any other finding")
	}
	if v.program != nil {
		return t.bareSelfCheck(ctx, v)
	}
	c, how := v.Case, v.Failure.Message
	output, _ := t.Compile(ctx, c.Module)
	showsOutput := t.Supports(CompilesAlone)
	if !showsOutput { // what it gets wrong is found by trying
		output = c.Module
	}
	if output == nil || c.inputs[0].Items > 0 {
		return SelfCheck{}, errors.New("only code for a CPU, or IR, has a program that checks itself; a kernel or shader needs a GPU")
	}
	typed := t.traits.Profile.Dialect.TypedPointers()
	source, err := harness.New(c.Module, c.Entry, c.inputs[0], typed)
	if err != nil {
		return SelfCheck{}, err
	}
	twinInput := runner.RenameArgs(c.inputs[0], c.Module.Func(c.Entry), output.Func(c.Entry))
	compiled, err := harness.New(output, c.Entry, twinInput, typed)
	if err != nil {
		return SelfCheck{}, err
	}
	steps := 8 * runner.RoomFor(c.stepLimit(c.Module.Func(c.Entry)))
	wanted, got := source.Observe(interp.Every, steps), compiled.Observe(interp.One, steps)
	// A machine may make the lucky choice, as when it keeps the bits of a NaN.
	chooses := showsOutput && interp.Load(output, interp.One).Run(output.Func(c.Entry), twinInput, interp.Options{Steps: steps}).Drew()
	const mostTries = 1000
	tries := 0
	for i, want := range wanted {
		// An undef is observed as some value, which may be the right one.
		if want == nil || !want.IsUint() || showsOutput && how != interp.NewUndef && i < len(got) && got[i] != nil && ir.Same(want, got[i]) {
			continue
		}
		if tries++; tries > mostTries || ctx.Err() != nil {
			break
		}
		if check, ok := t.trySelfCheck(ctx, source.Check(i, want.Uint()), steps); ok {
			check.Certain = check.Certain && !chooses && slices.Contains([]string{interp.WrongValue, interp.WrongEnd}, how)
			check.Native, check.ToHost = t.runsHere(c, output.Layout())
			return check, nil
		}
	}
	return SelfCheck{}, errors.New("no value that a program can check shows this miscompile; it may need addresses, output or constant memory")
}

// runsHere says whether lli can run what the target makes of a case, and after which filter. opt writes the machine
// that its options name into the module. That can be taken out again if memory is laid out as it is here.
func (t *Target) runsHere(c *Case, layout *ir.Layout) (native bool, toHost string) {
	if triple := c.Module.Header().Triple; triple != "" && platform.ArchOf(triple).GOARCH != runtime.GOARCH {
		return false, ""
	}
	options := platform.ParseOptions(t.CommandLine(c))
	if !t.Supports(CompilesAlone) || len(options.With(platform.Processor))+len(options.With(platform.FeatureSet)) == 0 {
		return true, ""
	}
	if layout.BigEndian() || layout.Bits(ir.Ptr) != bits.UintSize {
		return false, ""
	}
	return true, JoinCommand([]string{"sed", `/^target /d; s/"target-/"old-target-/g`})
}

// bareSelfCheck is for a CPU's backend. The machine has been seen to run its program wrong.
func (t *Target) bareSelfCheck(ctx context.Context, v Verdict) (SelfCheck, error) {
	p, err := v.program(ctx)
	if err != nil {
		return SelfCheck{}, err
	}
	m, err := text.Source{Name: "the program", Text: p.Text}.Parse()
	compile := append(t.CommandLine(v.Case), "-filetype=obj", "program.ll", "-o", "program.o")
	commands := JoinCommand(compile) + "\n" + JoinCommand(p.Link) + "\n" + JoinCommand(p.Run) + "  # " + p.Shown
	return SelfCheck{Module: m, Output: p.Output, Certain: true, Commands: commands}, err
}

func (t *Target) trySelfCheck(ctx context.Context, program string, steps int64) (check SelfCheck, ok bool) {
	c, err := (&File{Source: text.Source{Text: program}}).Case()
	if err != nil {
		return check, false
	}
	if c.steps = steps; c.WellDefined() != nil {
		return check, false
	}
	for e := range c.Run(RunOptions{}) {
		check.Output, ok = string(e.Stdout), e.Finished && e.Status == 0
	}
	c.only = "main"
	v := t.Judge(ctx, c)
	check.Module, check.Certain = c.Module, v.Failure.Message != interp.NewUndefined
	return check, ok && v.Kind == Miscompile
}
