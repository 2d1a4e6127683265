// Package child runs other programs within limits of time, memory and output.
package child

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// Limits of a child, with all that it starts.
const (
	MaxMemory = 8 << 30   // resident bytes; watched on Linux only
	MaxOutput = 1 << 30   // on each of stdout and stderr
	keptError = 4 << 20   // the end of stderr
	maxLog    = 256 << 20 // a stderr that is wanted whole
)

// keptOutput bounds a stdout that is wanted. Each job holds one in memory, so it
// gets the full limit only for an input to match.
func keptOutput(stdin int) int { return min(128<<20+32*min(stdin, MaxOutput/32), MaxOutput) }

// Spec says what to run.
type Spec struct {
	Args          []string
	Stdin         []byte
	Dir           string
	Timeout       time.Duration
	DiscardStdout bool
	// DumpsStack says that SIGABRT makes the program tell where it is. It then gets that first, if it runs out of time.
	DumpsStack bool
	// Logs says that stderr is long, comes in many small writes, and is wanted whole.
	Logs bool
	// Stall, if not zero, is the CPU time in which a child that Logs must write something, or else be out of time. It holds on Linux only.
	Stall time.Duration
	// MayFork says that it may be a fork, in a context from [Forking].
	MayFork bool
	// Tracer, if not nil, follows the child.
	Tracer Tracer
}

// Tracer follows a child as a debugger does. Start and Follow are called on one thread.
type Tracer interface {
	Start(cmd *exec.Cmd) error
	// Follow returns at the latest when the child has ended, and leaves it to be waited for.
	Follow(pid int)
	// Delay returns how long the child has been held up since the last call. That is not counted as its time.
	Delay() time.Duration
}

// untraced is the tracer of most children.
type untraced struct{}

func (untraced) Start(cmd *exec.Cmd) error { return cmd.Start() }
func (untraced) Follow(int)                {}
func (untraced) Delay() time.Duration      { return 0 }

// watchTime stops a child that has used up its time.
func watchTime(ctx context.Context, timeout time.Duration, tracer Tracer, stop func(error)) {
	for ; timeout > 0; timeout = tracer.Delay() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(timeout):
		}
	}
	stop(Time)
}

// Limit names what a child was killed for.
type Limit string

// The limits.
const (
	Time   Limit = "time"
	Memory Limit = "memory"
	Output Limit = "output"
)

func (l Limit) Error() string { return "over the limit of " + string(l) }

// Exit says how a child ended.
type Exit struct {
	Status         int
	Signal         string // such as "SIGSEGV", if one ended it
	Exceeded       Limit
	Stdout, Stderr []byte
	CPU            time.Duration
}

// OK reports whether the child succeeded.
func (e Exit) OK() bool { return e.Status == 0 && e.Exceeded == "" }

// sink keeps the last bytes written to it, and reports a flood.
type sink struct {
	data               []byte
	keep, limit, total int
	flooded            func(error)
}

func (s *sink) Write(p []byte) (int, error) {
	if s.total += len(p); s.total > s.limit {
		s.flooded(Output)
		return 0, Output
	}
	if s.data = append(s.data, p...); len(s.data) > 2*s.keep {
		s.data = s.data[:copy(s.data, s.data[len(s.data)-s.keep:])]
	}
	return len(p), nil
}

// Run returns an error only if the child could not start, or ctx ended.
func Run(ctx context.Context, spec Spec) (exit Exit, err error) {
	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go watchTime(limited, spec.Timeout, cmp.Or[Tracer](spec.Tracer, untraced{}), stop)
	exit, forked := runForked(limited, spec, stop)
	if !forked {
		exit, err = runFresh(limited, spec, stop)
	}
	if ctx.Err() != nil {
		return Exit{}, context.Cause(ctx)
	}
	count(ctx, exit.CPU)
	if limit, ok := errors.AsType[Limit](context.Cause(limited)); ok && (exit.Status != 0 || limit == Output) {
		exit.Exceeded = limit
	}
	return exit, err
}

// lastWords is how long a child may go on after it has been told to dump its stack, and a grandchild hold its pipes open.
const lastWords = time.Second

// environment turns off the symbolising of stacks, which takes longer than most compilations. Exported functions are named without it.
func environment() []string { return append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1") }

func exitOf(state *os.ProcessState) Exit {
	return Exit{Status: state.ExitCode(), Signal: signalOf(state), CPU: state.UserTime() + state.SystemTime()}
}

// runFresh starts a process, and ends it when ctx does. It calls stop with a limit that is passed.
func runFresh(ctx context.Context, spec Spec, stop func(error)) (Exit, error) {
	tracer := cmp.Or[Tracer](spec.Tracer, untraced{})
	stdout, stderr := &sink{limit: MaxOutput, flooded: stop}, &sink{keep: keptError, limit: MaxOutput, flooded: stop}
	if !spec.DiscardStdout {
		stdout.limit = keptOutput(len(spec.Stdin))
		stdout.keep = stdout.limit
	}
	cmd := exec.CommandContext(ctx, spec.Args[0], spec.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = spec.Dir, bytes.NewReader(spec.Stdin), stdout, stderr
	var log *os.File
	if spec.Logs {
		stderr.keep, stderr.limit, log = maxLog, maxLog, newLog()
	}
	if log != nil {
		defer log.Close()
		cmd.Stderr = log
	}
	cmd.Env, cmd.WaitDelay = environment(), lastWords
	isolate(cmd)
	kill := cmd.Cancel
	cmd.Cancel = func() error {
		if spec.DumpsStack && errors.Is(context.Cause(ctx), Time) {
			return abort(cmd)
		}
		return kill()
	}
	runtime.LockOSThread() // Linux takes the end of this thread for that of the parent
	defer runtime.UnlockOSThread()
	if err := tracer.Start(cmd); err != nil {
		return Exit{}, err
	}
	if log != nil {
		limitLog(cmd.Process.Pid)
		go watchStall(ctx, cmd.Process.Pid, log, spec.Stall, stop)
	}
	go watchMemory(ctx, cmd.Process.Pid, MaxMemory, stop)
	tracer.Follow(cmd.Process.Pid)
	err := cmd.Wait()
	_ = kill() // ends what the child left behind, if anything
	if log != nil {
		_, _ = io.Copy(stderr, io.NewSectionReader(log, 0, maxLog+1)) // the sink reports a flood
	}
	if cmd.ProcessState == nil {
		return Exit{}, err
	}
	exit := exitOf(cmd.ProcessState)
	exit.Stdout, exit.Stderr = stdout.data, stderr.data
	return exit, nil
}
