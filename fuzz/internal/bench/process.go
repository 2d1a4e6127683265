package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// process is a command line to measure.
type process struct {
	args    []string
	stdin   []byte
	discard bool          // its output is large and of no use
	timeout time.Duration // zero for none
}

func command(args ...string) process { return process{args: args} }

// usage is what a process took, with all that it waited for.
type usage struct {
	stdout, stderr []byte
	seconds        float64 // of CPU
	memory         float64 // the peak, in MB
}

// run also returns the usage of a process that fails.
func (b *bench) run(ctx context.Context, p process) (usage, error) {
	if p.timeout != 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, p.timeout)
		defer stop()
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, p.args[0], p.args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = b.dir, bytes.NewReader(p.stdin), &stderr, time.Second
	// Otherwise a crash would cost more than a compilation, and the peers have more of them.
	cmd.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
	if !p.discard {
		cmd.Stdout = &stdout
	}
	err := cmd.Run()
	u := usage{stdout: stdout.Bytes(), stderr: stderr.Bytes()}
	if state := cmd.ProcessState; state != nil {
		u.seconds, u.memory = (state.UserTime() + state.SystemTime()).Seconds(), float64(peakMemory(state))/1e6
	}
	if err != nil {
		err = fmt.Errorf("%s: %w %s", filepath.Base(p.args[0]), err, bytes.TrimSpace(u.stderr[max(0, len(u.stderr)-300):]))
	}
	return u, err
}

// ended reports whether the error is that of a process which ran.
func ended(err error) bool {
	_, ok := errors.AsType[*exec.ExitError](err)
	return ok
}

// quickest runs each process in turn a few times, and keeps its least time, as
// other work on the machine can only add to that.
func (b *bench) quickest(ctx context.Context, processes ...process) ([]usage, error) {
	const tries = 3
	best := make([]usage, len(processes))
	for try := range tries {
		for i, p := range processes {
			u, err := b.run(ctx, p)
			if err != nil {
				return nil, err
			}
			if try == 0 || u.seconds < best[i].seconds {
				best[i] = u
			}
		}
	}
	return best, nil
}

func (b *bench) write(name string, data []byte) error {
	return os.WriteFile(filepath.Join(b.dir, name), data, 0o700)
}

// instructions counts those of a module as LLVM prints it.
func instructions(module []byte) (n int) {
	for line := range bytes.Lines(module) {
		if rest, ok := bytes.CutPrefix(line, []byte("  ")); ok && len(rest) > 0 && !slices.Contains([]byte(" ]#"), rest[0]) {
			n++
		}
	}
	return n
}
