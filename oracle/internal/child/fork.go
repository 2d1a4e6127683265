package child

import (
	"context"
	"sync"
)

// To load LLVM and run its constructors takes about 15 ms, and to compile a reduced case 3. So
// where one tool runs hundreds of times, it is started once and stopped at its main function.
// Each run is then a fork of that template, with its own arguments.
//
// All forks of a template have one layout of memory. A failure that depends on addresses may show
// in all or in none of them, so whatever is reported must also be seen in a process of its own.

// forks holds the templates of a context.
type forks struct {
	mu   sync.Mutex
	idle map[string][]*template // by program; nil once they are closed
	// unfit has the programs that can have none.
	unfit map[string]bool
}

type forksKey struct{}

// WithForks returns a context in which a [Spec] that allows it runs as a fork, where the system
// can do that. stop ends the templates, after which the context starts processes as any other does.
func WithForks(ctx context.Context) (forking context.Context, stop func()) {
	if ctx.Value(forksKey{}) != nil {
		return ctx, func() {}
	}
	f := &forks{idle: map[string][]*template{}, unfit: map[string]bool{}}
	return context.WithValue(ctx, forksKey{}, f), f.close
}

// take returns a template that nothing else uses, or nil.
func (f *forks) take(ctx context.Context, program string) *template {
	t, mayStart := f.takeIdle(program)
	if !mayStart {
		return t
	}
	t = newTemplate(ctx, program)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unfit[program] = t == nil
	return t
}

func (f *forks) takeIdle(program string) (t *template, mayStart bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	idle := f.idle[program]
	if len(idle) == 0 {
		return nil, f.idle != nil && !f.unfit[program]
	}
	f.idle[program] = idle[:len(idle)-1]
	return idle[len(idle)-1], false
}

func (f *forks) giveBack(program string, t *template, works bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.idle == nil || !works {
		f.unfit[program] = true
		t.close()
		return
	}
	f.idle[program] = append(f.idle[program], t)
}

func (f *forks) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, templates := range f.idle {
		for _, t := range templates {
			t.close()
		}
	}
	f.idle = nil
}

// runForked reports whether it has run the child. Otherwise nothing has been started.
func runForked(ctx context.Context, spec Spec, stop func(error)) (exit Exit, ran bool) {
	f, forking := ctx.Value(forksKey{}).(*forks)
	if !forking || !spec.MayFork || spec.Tracer != nil || spec.Logs {
		return exit, false
	}
	t := f.take(ctx, spec.Args[0])
	if t == nil {
		return exit, false
	}
	exit, err := t.run(ctx, spec, stop)
	f.giveBack(spec.Args[0], t, err == nil)
	return exit, err == nil
}
