package oracle

import (
	"context"

	"github.com/irsift/irsift/oracle/internal/child"
)

// WithForks returns a context in which LLVM's tools are started once and forked for each run, on Linux
// for x86-64. That saves most of the time of a small case. Forks share one layout of memory, so a failure
// should also be seen outside it. stop ends what was started.
func WithForks(ctx context.Context) (forking context.Context, stop func()) {
	return child.WithForks(ctx)
}

// KeepForks returns a context for long work, under which a tool that has been started to be forked stays for the
// next use. Linkers and trials of options are then forks too. stop ends what was started.
func KeepForks(ctx context.Context) (keeping context.Context, stop func()) {
	return child.KeepTemplates(ctx)
}
