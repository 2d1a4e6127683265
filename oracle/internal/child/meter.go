package child

import (
	"context"
	"maps"
	"sync"
	"time"
)

// Meter counts the CPU of the children that are run under a context, by what they were for.
type Meter struct {
	mu    sync.Mutex
	spent map[Purpose]time.Duration
	runs  int
}

// Purpose says what a child is run for.
type Purpose string

// The purposes within a batch. Callers of a meter name their own.
const (
	Compiling Purpose = "compiling" // programs that then get their first verdict
	Running   Purpose = "running"   // what came of that, with its linking
	Narrowing Purpose = "narrowing" // a batch that fails, and what is run again to show why
	Tracing   Purpose = "tracing"   // new blocks to their program
)

type (
	meterKey   struct{}
	purposeKey struct{}
)

// Watch returns a context under which the meter counts.
func (m *Meter) Watch(ctx context.Context) context.Context {
	return context.WithValue(ctx, meterKey{}, m)
}

// For returns a context whose children are counted under a purpose.
func For(ctx context.Context, p Purpose) context.Context {
	return context.WithValue(ctx, purposeKey{}, p)
}

// PurposeOf returns "" for a context that has none.
func PurposeOf(ctx context.Context) Purpose {
	p, _ := ctx.Value(purposeKey{}).(Purpose)
	return p
}

func count(ctx context.Context, cpu time.Duration) {
	m, metered := ctx.Value(meterKey{}).(*Meter)
	if !metered {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.spent == nil {
		m.spent = map[Purpose]time.Duration{}
	}
	m.spent[PurposeOf(ctx)] += cpu
	m.runs++
}

// Attempt returns a function that counts what has been spent under the context's purpose, from now until then, under another.
func Attempt(ctx context.Context) (recount func(Purpose)) {
	m, metered := ctx.Value(meterKey{}).(*Meter)
	if !metered {
		return func(Purpose) {}
	}
	from := PurposeOf(ctx)
	before, _ := m.Read()
	return func(to Purpose) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if since := m.spent[from] - before[from]; since > 0 {
			m.spent[from] -= since
			m.spent[to] += since
		}
	}
}

// Read returns what has been spent, and on how many children.
func (m *Meter) Read() (spent map[Purpose]time.Duration, runs int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.spent), m.runs
}
