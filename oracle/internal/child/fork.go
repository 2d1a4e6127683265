package child

import (
	"context"
	"sync"
	"time"
)

// To load LLVM and run its constructors takes about 15 ms, and to compile a reduced case 3. So
// where one tool runs hundreds of times, it is started once and stopped at its main function.
// Each run is then a fork of that template, with its own arguments.
//
// All forks of a template have one layout of memory. A failure that depends on addresses may show
// in all or in none of them, so whatever is reported must also be seen in a process of its own.
// That is why to keep templates and to fork them are asked for separately.

// templateLife bounds how long a tool that has been rebuilt goes on in its old form.
const templateLife = time.Minute

// templates holds those of a context.
type templates struct {
	mu   sync.Mutex
	idle map[string][]keptTemplate // by program; nil once they are closed
	// failed says when a program last could have none. It is tried again after a template's life.
	failed map[string]time.Time
}

type keptTemplate struct {
	*template
	started time.Time
}

type (
	templatesKey struct{}
	forkingKey   struct{}
)

// KeepTemplates returns a context under which [Forking] takes effect, with the same templates
// each time. stop ends them, after which the context starts processes as any other does.
func KeepTemplates(ctx context.Context) (keeping context.Context, stop func()) {
	if ctx.Value(templatesKey{}) != nil {
		return ctx, func() {}
	}
	all := &templates{idle: map[string][]keptTemplate{}, failed: map[string]time.Time{}}
	return context.WithValue(ctx, templatesKey{}, all), all.close
}

// Forking returns a context in which a [Spec] that allows it runs as a fork, if templates are kept and the system can do that.
func Forking(ctx context.Context) context.Context { return context.WithValue(ctx, forkingKey{}, true) }

// WithForks is [KeepTemplates] and [Forking], for work with enough runs to pay for its own templates.
func WithForks(ctx context.Context) (forking context.Context, stop func()) {
	return KeepTemplates(Forking(ctx))
}

// takeIdle returns a template that nothing else uses, if there is one.
func (all *templates) takeIdle(program string) (t keptTemplate, mayStart bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for len(all.idle[program]) > 0 {
		idle := all.idle[program]
		t, all.idle[program] = idle[len(idle)-1], idle[:len(idle)-1]
		if time.Since(t.started) < templateLife {
			return t, false
		}
		t.close()
	}
	return keptTemplate{}, all.idle != nil && time.Since(all.failed[program]) >= templateLife
}

func (all *templates) giveBack(program string, t keptTemplate) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.idle == nil {
		t.close()
		return
	}
	all.idle[program] = append(all.idle[program], t)
}

func (all *templates) giveUp(program string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.failed[program] = time.Now()
}

func (all *templates) close() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, idle := range all.idle {
		for _, t := range idle {
			t.close()
		}
	}
	all.idle = nil
}

// runForked reports whether it has run the child. Otherwise that is still to be done.
func runForked(ctx context.Context, spec Spec, stop func(error)) (exit Exit, ran bool) {
	all, kept := ctx.Value(templatesKey{}).(*templates)
	if !kept || ctx.Value(forkingKey{}) == nil || !spec.MayFork || spec.Tracer != nil || spec.Logs {
		return exit, false
	}
	program := spec.Args[0]
	t, isNew := all.takeIdle(program)
	if isNew {
		t = keptTemplate{newTemplate(ctx, program), time.Now()}
	}
	if t.template != nil {
		exit, err := t.run(ctx, spec, stop)
		if err == nil {
			all.giveBack(program, t)
			return exit, true
		}
		t.close()
	}
	if isNew {
		all.giveUp(program)
	}
	return exit, false
}
