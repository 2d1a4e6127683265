package oracle

import (
	"context"

	"github.com/irsift/irsift/oracle/internal/child"
)

// Meter counts the CPU of the processes that targets start, by what they were for. The zero value is ready.
type Meter struct{ meter child.Meter }

// For returns a context whose processes are counted under a purpose. [Target.JudgeAll] has its
// own: "compiling", "running", "narrowing" and "tracing".
func (m *Meter) For(ctx context.Context, purpose string) context.Context {
	return child.For(m.meter.Watch(ctx), child.Purpose(purpose))
}

// Read returns the seconds of each purpose, and the number of processes.
func (m *Meter) Read() (seconds map[string]float64, processes int) {
	spent, processes := m.meter.Read()
	seconds = map[string]float64{}
	for purpose, cpu := range spent {
		seconds[string(purpose)] = cpu.Seconds()
	}
	return seconds, processes
}
