package child

import (
	"context"
	"debug/elf"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// template is a program that stands at the start of its main function. It runs one fork at a time.
type template struct {
	// streams are files in memory, which the template and so each fork has as stdin, stdout and stderr.
	streams [3]*os.File
	// requests go to the thread that traces it, as ptrace obeys no other.
	requests chan func(*stopped)
	ended    chan struct{}
}

// A fork's arguments are written over the value of the first variable of its environment, which has argumentRoom bytes.
const roomVariable, argumentRoom = "IRSIFT_ARGUMENTS=", 64 << 10

// newTemplate returns nil if the program is a script, has no main function of C's, or may not be traced.
func newTemplate(ctx context.Context, program string) *template {
	cmd := exec.Command(program)
	image, err := elf.Open(cmd.Path)
	if err != nil {
		return nil
	}
	image.Close()
	t := &template{requests: make(chan func(*stopped)), ended: make(chan struct{})}
	for i := range t.streams {
		t.streams[i] = newLog()
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = t.streams[0], t.streams[1], t.streams[2]
	others := slices.DeleteFunc(environment(), func(variable string) bool { return strings.HasPrefix(variable, roomVariable) })
	cmd.Env = append([]string{roomVariable + strings.Repeat(" ", argumentRoom)}, others...)
	isolate(cmd)
	cmd.SysProcAttr.Ptrace, cmd.Cancel = true, nil
	ready := make(chan error)
	go t.serve(ctx, cmd, ready)
	if <-ready != nil {
		t.close()
		return nil
	}
	return t
}

func (t *template) serve(ctx context.Context, cmd *exec.Cmd, ready chan<- error) {
	const patience = 5 * time.Second
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(t.ended)
	if err := cmd.Start(); err != nil {
		ready <- err
		return
	}
	kill := func() { _ = cmd.Process.Kill() } // which fails only if it has ended
	defer func() {
		kill()
		if state, err := cmd.Process.Wait(); err == nil {
			count(ctx, state.UserTime()+state.SystemTime())
		}
	}()
	watchdog := time.AfterFunc(patience, kill)
	process, err := stopAtMain(cmd.Process.Pid)
	watchdog.Stop()
	ready <- err
	for request := range t.requests {
		request(process)
	}
}

func (t *template) close() {
	close(t.requests)
	<-t.ended
	for _, file := range t.streams {
		file.Close()
	}
}

// run is as [Run], whose context and clock it gets. With an error, the child is still to be run.
func (t *template) run(ctx context.Context, spec Spec, stop func(error)) (Exit, error) {
	limit := int64(keptOutput(len(spec.Stdin)))
	if err := t.reset(spec.Stdin); err != nil {
		return Exit{}, err
	}
	var pid int
	forked := make(chan error)
	t.requests <- func(process *stopped) {
		var err error
		pid, err = process.fork(spec.Args, spec.Dir, uint64(limit)+1)
		forked <- err
	}
	if err := <-forked; err != nil {
		return Exit{}, err
	}
	go watchMemory(ctx, pid, MaxMemory, stop)
	state, err := await(ctx, pid, spec.DumpsStack)
	if err != nil {
		return Exit{}, err
	}
	exit := exitOf(state)
	stdout, outputSize := tail(t.streams[1], limit)
	stderr, errorSize := tail(t.streams[2], keptError)
	if exit.Stderr = stderr; !spec.DiscardStdout {
		exit.Stdout = stdout
	}
	if max(outputSize, errorSize) > limit {
		stop(Output)
	} else if exit.Signal == "SIGXFSZ" { // the limit holds for every file, such as an instrumented build's profile
		return Exit{}, errors.New("the program writes a large file")
	}
	return exit, nil
}

func (t *template) reset(stdin []byte) (err error) {
	for _, file := range t.streams {
		_, seekErr := file.Seek(0, io.SeekStart)
		err = errors.Join(err, seekErr, file.Truncate(0))
	}
	_, writeErr := t.streams[0].WriteAt(stdin, 0)
	return errors.Join(err, writeErr)
}

// tail returns the last bytes of a file, and its size.
func tail(file *os.File, most int64) (data []byte, size int64) {
	size, _ = file.Seek(0, io.SeekEnd) // a file in memory cannot fail
	data = make([]byte, min(size, most))
	n, _ := file.ReadAt(data, size-int64(len(data)))
	return data[:n], size
}

// await waits for a fork, and ends it with all that it has started when ctx does.
func await(ctx context.Context, pid int, dumpsStack bool) (*os.ProcessState, error) {
	process, err := os.FindProcess(pid)
	if err != nil {
		return nil, err
	}
	kill := func(signal unix.Signal) { _ = unix.Kill(-pid, signal) } // which fails only if all have ended
	defer kill(unix.SIGKILL)
	ended := make(chan struct{})
	defer close(ended)
	defer context.AfterFunc(ctx, func() {
		if dumpsStack && errors.Is(context.Cause(ctx), Time) {
			kill(unix.SIGABRT)
			select {
			case <-ended:
				return
			case <-time.After(lastWords):
			}
		}
		kill(unix.SIGKILL)
	})()
	return process.Wait()
}
