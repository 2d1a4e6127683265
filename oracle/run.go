package oracle

import (
	"cmp"
	"iter"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// RunOptions tune [Case.Run].
type RunOptions struct {
	Steps int64 // zero for the default
	// Strict stops @main at a misaligned pointer too. Otherwise that is noted and
	// passed over, as C programs that use packed structs often have one and work.
	Strict bool
	// Events lets the run go on past a call of an unknown function, which the input's world answers.
	Events bool
}

// Execution is one run of the reference interpreter.
type Execution struct {
	Input  string
	Stdout []byte
	// Result is the returned value, or how else the run ended.
	Result string
	// Changed shows the buffers of the input that the run changed.
	Changed []string
	// Finished says that the run returned or called exit, with Status.
	Finished bool
	Status   int
	// Undefined says that undefined behaviour ended the run.
	Undefined bool
	// At is the instruction that ended a run which did not finish.
	At *ir.Value
	// Misaligned is the first instruction whose misaligned pointer was passed over.
	Misaligned *ir.Value
}

// Run interprets the case's inputs, or else @main, making each free choice in
// one allowed way. It yields nothing if there is neither.
func (c *Case) Run(options RunOptions) iter.Seq[Execution] {
	return func(yield func(Execution) bool) {
		if c.Entry == "" && c.Module.Func("main") == nil {
			return
		}
		p := interp.Load(c.Module, interp.One)
		for _, t := range c.trials(p) {
			for input := range t.Inputs {
				if !yield(c.run(p, t.Func, input, options)) {
					return
				}
			}
		}
	}
}

func (c *Case) run(p *interp.Program, f *ir.Func, input interp.Input, options RunOptions) Execution {
	var misaligned *ir.Value
	settings := interp.Options{Steps: cmp.Or(options.Steps, c.stepLimit(f)), Events: options.Events}
	if !options.Strict && c.Entry == "" {
		settings.Misaligned = func(at *ir.Value) { misaligned = cmp.Or(misaligned, at) }
	}
	if input.VScale == 0 && p.IsScalable() {
		input.VScale, _ = interp.VScaleRange(f)
	}
	o := p.Run(f, input, settings)
	if c.Entry != "" && o.Finished() { // to show what a choice decides as such, where the path is the same for all
		if every := interp.Load(c.Module, interp.Every).Run(f, input, settings); every.Finished() && !every.Forked() {
			o = every
		}
	}
	return Execution{
		Input: formatInput(input), Stdout: o.Stdout, Result: o.Result(), Changed: o.ChangedBuffers(input),
		Finished: o.Finished(), Status: o.Status, Undefined: o.End == interp.Undefined, At: o.At, Misaligned: misaligned,
	}
}
