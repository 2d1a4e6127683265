package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/plain"
	"github.com/irsift/irsift/oracle/internal/runner"
	"github.com/irsift/irsift/oracle/internal/signal"
)

// Judge gives the verdict on a case whose module is valid.
func (t *Target) Judge(ctx context.Context, c *Case) (v Verdict) {
	c = t.adopt(c)
	defer func() {
		if problem := recover(); problem != nil {
			v = internalError(fmt.Sprint(problem))
			v.Target = c.Target
		}
	}()
	v = t.withEarlierInputs(ctx, t.judgeOnce(ctx, c), c.steps)
	return t.unlessInBaseline(t.withEvidence(v, c), 1, func(base *Target) Verdict { return base.Judge(ctx, c) })
}

func (t *Target) judgeOnce(ctx context.Context, c *Case) Verdict {
	job := t.job(c.Module)
	job.ForRun = t.traits.CPU != "" && c.steps != 0 && !c.crashOnly // a variant of a miscompile, as a reduction has thousands
	verdicts, err := t.judgeTogether(ctx, job, []*Case{c})
	if job.ForRun && err != nil { // which may be the harness's doing
		verdicts, err = t.judgeTogether(ctx, t.job(c.Module), []*Case{c})
	}
	if err != nil {
		return t.verdictOn(err)
	}
	return verdicts[0]
}

// withEarlierInputs makes sure that a miscompile's case replays. Wrong code may read what an earlier call has left in
// a register or on the stack, and be right by chance without it. The case then keeps the input before its own, or all.
func (t *Target) withEarlierInputs(ctx context.Context, v Verdict, steps int64) Verdict {
	shows := func(c *Case) bool { return t.judgeOnce(ctx, c).Kind == Miscompile }
	if len(v.earlier) == 0 || shows(v.Case) {
		return v
	}
	after := func(earlier []interp.Input) *Case {
		c := v.Case.With(v.Case.Module)
		c.inputs, c.steps = slices.Concat(earlier, c.inputs), steps
		return c
	}
	c := after(v.earlier[len(v.earlier)-1:])
	if len(v.earlier) > 1 && !shows(c) {
		c = after(v.earlier)
	}
	v.Case, v.Detail = c, withLine(v.Detail, "caveat:", "it goes wrong only after a call on the case's earlier inputs")
	return v
}

// withEvidence gives a finding its case and its command.
func (t *Target) withEvidence(v Verdict, c *Case) Verdict {
	if v.IsFinding() && v.Case == nil {
		v.Case = c
	}
	if v.Kind == Miscompile && t.Supports(TakesOptions) {
		v.Failure.Backend = t.traits.Backend
		v.describe(v.Failure)
		v.Detail = "command:  " + JoinCommand(t.CommandLine(c)) + "\n" + v.Detail
	}
	return v
}

// adopt returns the case with a header that names t.
func (t *Target) adopt(c *Case) *Case {
	c = c.With(c.Module)
	c.Target, c.Command, c.Faults = t.driver.String(), "", t.Faults()
	return c
}

func (t *Target) verdictOn(err error) Verdict {
	v := verdictOn(t.traits.Tool, err)
	v.Target = t.driver.String()
	return v
}

// judgeTogether is all of judging: compile, validate, run both sides, compare. The job's
// module holds those of the cases. An error is the compiler's, and stands for them all.
func (t *Target) judgeTogether(ctx context.Context, job driver.Job, cases []*Case) ([]Verdict, error) {
	output, err := t.driver.Compile(ctx, job)
	if err != nil {
		return nil, err
	}
	run, sources := runner.For(output), make([]*runner.Case, len(cases))
	for i, c := range cases {
		sources[i] = c.runnable()
		sources[i].CrashOnly = c.crashOnly
	}
	if err := run.Load(ctx, job.Module, sources); err != nil {
		return nil, err
	}
	verdicts, forms := make([]Verdict, len(cases)), signal.NewReader(output.Module, output.AssemblyOrListing, output.Log)
	for i, c := range cases {
		var v Verdict
		switch err := run.Validate(c.Module); {
		case err != nil:
			v = t.verdictOn(err)
		case c.crashOnly:
			v = conclude(t.traits.Tool, c, runner.Result{NotRun: cmp.Or(output.NotRun, "the program has no one right result")})
		default:
			v = conclude(t.traits.Tool, c, run.Compare(ctx, sources[i]))
		}
		v.Target, v.Compiled = t.driver.String(), true
		if entry := c.Module.Func(c.Entry); v.Kind == Pass && entry != nil {
			v.reach = func() []uint32 { return forms.Forms(entry) }
		}
		verdicts[i] = v
	}
	return verdicts, nil
}

var errNothingToRun = errors.New("there is no function to run")

// conclude says of a run what it showed, and no more.
func conclude(tool string, c *Case, r runner.Result) (v Verdict) {
	total := r.Total()
	switch {
	case r.Mismatch != nil:
		v = miscompile(tool, c, r.Mismatch)
	case total.Compared > 0:
		v = Verdict{Kind: Pass, Title: plain.Line(total.Reason.Text)}
	case r.NotRun != "" && c.recordsMiscompile():
		v = inconclusive("the case records a miscompile, and was not run: " + r.NotRun)
	case r.NotRun != "":
		return Verdict{Kind: Pass, Title: plain.Line(compiledOnly + r.NotRun)}
	default:
		v = inconclusive(cmp.Or(total.Reason.Text, errNothingToRun.Error()))
	}
	v.Inputs, v.Compared, v.InternalError = total.Inputs, total.Compared, plain.Line(r.Panic)
	return v
}

// abridge cuts the long buffers of an input, which a case's header has whole.
func abridge(input string) string {
	const mostDigits = 256
	items := strings.Split(input, " ")
	for i, item := range items {
		if name, digits, _ := strings.Cut(item, "="); strings.HasPrefix(name, "&") && len(digits) > mostDigits {
			items[i] = name + "=" + digits[:mostDigits] + "..."
		}
	}
	return strings.Join(items, " ")
}

func miscompile(tool string, c *Case, m *runner.Mismatch) (v Verdict) {
	v.describe(Failure{Kind: Miscompile, Tool: tool, Suspect: m.Suspect, Message: m.Kind, Key: m.Kind})
	// One bug may show as a value, as poison or as undefined behaviour.
	v.Function, v.pins, v.doubtful = m.Func.Name(), []string{string(Miscompile)}, m.Doubtful
	v.program, v.earlier = m.Program, m.Earlier
	v.Case = c.With(c.Module)
	v.Case.only = ""
	v.Case.Entry, v.Case.inputs, v.Case.untried, v.Case.steps = v.Function, []interp.Input{m.Input}, false, runner.RoomFor(m.Steps)
	var detail strings.Builder
	input := abridge(formatInput(m.Input))
	fmt.Fprintf(&detail, "function: @%s\ninput:    %s\nwhere:    %s\nwanted:   %s\ngot:      %s\n", v.Function, input, m.Where, m.Want, m.Got)
	if m.Caveat != "" {
		fmt.Fprintf(&detail, "caveat:   %s\n", m.Caveat)
	}
	if m.Control != "" {
		fmt.Fprintf(&detail, "control:  %s\n", m.Control)
	}
	if m.At != "" {
		fmt.Fprintf(&detail, "at:       %s\n", m.At)
	}
	v.Detail = plain.Text(detail.String() + m.Listing)
	return v
}

// Compile returns the IR that the target makes of a module, with the verdict of
// all that needs no inputs. The IR is nil if there is none, as for assembly.
func (t *Target) Compile(ctx context.Context, m *ir.Module) (*ir.Module, Verdict) {
	output, v := t.compileOnly(ctx, m)
	return output.Module, t.unlessInBaseline(v, 1, func(base *Target) Verdict {
		_, theirs := base.compileOnly(ctx, m)
		return theirs
	})
}

// CompileToText is like [Target.Compile], but returns IR or the assembly for a GPU
// as text, even if a validator refuses it.
func (t *Target) CompileToText(ctx context.Context, m *ir.Module) ([]byte, Verdict) {
	output, v := t.compileOnly(ctx, m)
	if output.Module != nil {
		return text.Append(nil, output.Module), v
	}
	return []byte(output.Assembly), v
}

func (t *Target) compileOnly(ctx context.Context, m *ir.Module) (*driver.Output, Verdict) {
	output, err := t.driver.Compile(ctx, t.job(m))
	if err != nil {
		return new(driver.Output), t.verdictOn(err)
	}
	v := Verdict{Kind: Pass, Target: t.driver.String(), Title: compiledOnly + "no more was asked"}
	if err := runner.For(output).Validate(m); err != nil {
		v = t.verdictOn(err)
	}
	v.Compiled = true
	return output, v
}

// Refine looks for an input on which after does what before cannot. If they are
// one module, it compares its @src with its @tgt; otherwise each function with
// its namesake. A Pass is no proof.
func Refine(ctx context.Context, before, after *ir.Module) (Verdict, error) {
	r, err := runner.Refine(ctx, before, after)
	if err != nil {
		return Verdict{}, err
	}
	return conclude("refine", &Case{Module: before}, r), nil
}
