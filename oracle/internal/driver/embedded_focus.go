package driver

import (
	"context"
	"slices"

	"github.com/irsift/irsift/compiler/ir/text"
)

// NamedPasses returns none. To see what a pass changes triples the cost of a program, so that must be asked for.
func (e *embedded) NamedPasses() []string { return nil }

func (e *embedded) FocusOn(_ context.Context, pass string) Driver {
	if !slices.Contains(e.compiler.Passes(), pass) {
		return nil
	}
	return e
}

// record notes the passes in focus that change a job, which is one program, by stopping before and after each.
func (e *embedded) record(job Job) {
	after := func(passes int) string {
		output, err := e.compiler.Until(passes).Compile(job.Module)
		if err != nil || output.Module == nil {
			return ""
		}
		return text.Print(output.Module)
	}
	for i, pass := range e.compiler.Passes() {
		if slices.Contains(job.Recording.Passes, pass) && after(i) != after(i+1) {
			job.Recording.Rest.Act(pass)
		}
	}
}
