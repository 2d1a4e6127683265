package guest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/plain"
)

// Call asks for one run of a thunk.
type Call struct {
	Thunk  int // its index in [Thunks]
	Record []byte
	// VScale is zero if any will do.
	VScale int
	// Steps are those that the interpreter took.
	Steps int64
	// Prints says that it may write to stdout or exit, and so needs a process to itself.
	Prints bool
}

// Ending says how a call ended.
type Ending struct {
	Kind EndingKind
	// Why is empty if it returned.
	Why string
	// Record is what a call that returned has left.
	Record []byte
	// Clobbered, if not zero, is the offset in the header of a witness that has changed.
	Clobbered int
	// Printed and Status are those of a call that prints.
	Printed []byte
	Status  int
}

// EndingKind is a way for a call to end.
type EndingKind uint8

// The kinds of ending. NotRun is through no fault of the compiler, and Illegal most likely too.
const (
	Returned EndingKind = iota
	Exited
	Crashed
	Hung
	Illegal
	NotRun
)

// Run links an object and makes the calls. Once one has not returned, the later ones of its thunk are not run.
func (m *Machine) Run(ctx context.Context, object []byte, calls []Call) ([]Ending, error) {
	dir, err := os.MkdirTemp("", "irsift-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	program, err := m.link(ctx, dir, object)
	if err != nil {
		return nil, err
	}
	endings, groups := make([]Ending, len(calls)), map[int][]int{}
	for i, call := range calls {
		group := call.VScale
		if call.Prints {
			group = -1
		}
		groups[group] = append(groups[group], i)
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		for waiting := groups[group]; len(waiting) > 0; {
			if waiting, err = m.runSome(ctx, program, calls, waiting, endings); err != nil {
				return nil, err
			}
		}
	}
	return endings, nil
}

// An emulated step takes about as long as an interpreted one, unless it calls a routine.
const leastTime, timePerStep, mostTime = 2 * time.Second, 2 * time.Microsecond, 30 * time.Second

// runSome starts one process for the waiting calls, and returns those that need another.
func (m *Machine) runSome(ctx context.Context, program executable, calls []Call, waiting []int, endings []Ending) ([]int, error) {
	if i := waiting[0]; calls[i].Prints {
		var err error
		endings[i], err = m.runAlone(ctx, program, calls[i])
		return waiting[1:], err
	}
	var frames []byte
	timeout := leastTime
	for _, i := range waiting {
		frames = append(append(frames, m.header(calls[i].Thunk, len(calls[i].Record))...), calls[i].Record...)
		timeout = min(timeout+time.Duration(calls[i].Steps)*timePerStep, mostTime)
	}
	exit, err := m.execute(ctx, program.path(), calls[waiting[0]].VScale, frames, timeout)
	if err != nil {
		return nil, err
	}
	for n, i := range waiting {
		size := HeaderSize + len(calls[i].Record)
		if len(exit.Stdout) >= size {
			endings[i] = Ending{Record: exit.Stdout[HeaderSize:size], Clobbered: firstDifference(frames[:HeaderSize], exit.Stdout)}
			frames, exit.Stdout = frames[size:], exit.Stdout[size:]
			continue
		}
		if n > 0 && isUsedUp(exit) { // perhaps by the earlier calls
			return waiting[n:], nil
		}
		endings[i] = m.ending(exit, program)
		var others []int
		for _, later := range waiting[n+1:] {
			if calls[later].Thunk == calls[i].Thunk {
				endings[later] = Ending{Kind: NotRun, Why: endings[i].Why}
			} else {
				others = append(others, later)
			}
		}
		return others, nil
	}
	return nil, nil
}

func isUsedUp(exit child.Exit) bool { return exit.Status == givesUp || exit.Exceeded != "" }

// runAlone tells a frame from what was printed before it by its length and its first bytes.
func (m *Machine) runAlone(ctx context.Context, program executable, call Call) (Ending, error) {
	const sure = 64 // bytes before the witnesses
	frame := append(m.header(call.Thunk, len(call.Record)), call.Record...)
	exit, err := m.execute(ctx, program.path(), call.VScale, frame, min(leastTime+time.Duration(call.Steps)*timePerStep, mostTime))
	printed := len(exit.Stdout) - len(frame)
	switch {
	case exit.OK() && printed >= 0 && bytes.HasPrefix(exit.Stdout[printed:], frame[:sure]):
		left := exit.Stdout[printed:]
		return Ending{Record: left[HeaderSize:], Clobbered: firstDifference(frame[:HeaderSize], left), Printed: exit.Stdout[:printed]}, err
	case exit.Signal == "" && exit.Exceeded == "" && len(exit.Stderr) == 0 && (exit.Status < givesUp || exit.Status > traps):
		return Ending{Kind: Exited, Why: fmt.Sprint("it exits with ", exit.Status), Printed: exit.Stdout, Status: exit.Status}, err
	}
	return m.ending(exit, program), err
}

func firstDifference(header, frame []byte) int {
	for i := range header {
		if header[i] != frame[i] {
			return max(i, 1)
		}
	}
	return 0
}

func (m *Machine) execute(ctx context.Context, path string, vscale int, stdin []byte, timeout time.Duration) (child.Exit, error) {
	if m.IsWasm {
		return runWasm(ctx, path, stdin, timeout)
	}
	return m.child(ctx, child.Spec{Args: append(m.emulatorArgs(vscale), path), Stdin: stdin, Timeout: timeout})
}

// guestSignal is how QEMU says that the program, and not QEMU, has crashed.
var guestSignal = regexp.MustCompile(`(?m)^qemu: uncaught target signal.*\n`)

// faults are what wrong code dies of. An illegal instruction is likelier one that the machine lacks.
var faults = []string{"SIGSEGV", "SIGBUS", "SIGFPE", "SIGTRAP"}

func (m *Machine) ending(exit child.Exit, program executable) Ending {
	complaint, _, _ := bytes.Cut(bytes.TrimSpace(guestSignal.ReplaceAll(exit.Stderr, nil)), []byte("\n"))
	switch {
	case exit.Exceeded == child.Time:
		return Ending{Kind: Hung, Why: "it does not end"}
	case len(complaint) > 0:
		return Ending{Kind: NotRun, Why: fmt.Sprintf("%s fails: %s", m, plain.Line(string(complaint)))}
	case exit.Signal == "SIGILL":
		return Ending{Kind: Illegal, Why: fmt.Sprintf("an instruction that %s lacks", m)}
	case exit.Status == givesUp:
		return Ending{Kind: NotRun, Why: "the harness has no more heap, or its printf no such conversion"}
	case exit.Status == traps:
		return Ending{Kind: Crashed, Why: "it traps"}
	case exit.Status == callsAbsent:
		names := m.namedIn(program.object, m.absent)
		return Ending{Kind: NotRun, Why: "it calls what the harness lacks: " + plain.Line(strings.Join(names[:min(len(names), 4)], " or "))}
	case slices.Contains(faults, exit.Signal) || m.IsWasm && exit.Signal != "":
		return Ending{Kind: Crashed, Why: "it ends with " + exit.Signal}
	}
	return Ending{Kind: NotRun, Why: "the run ends with " + cmp.Or(exit.Signal, string(exit.Exceeded), fmt.Sprint("status ", exit.Status))}
}
