//go:build unix

package child

import (
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// noCoreFiles is inherited by every child. Failing to set it only costs disk.
var noCoreFiles = sync.OnceFunc(func() { _ = unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}) })

// isolate gives the child a process group, so that all it starts dies with it.
func isolate(cmd *exec.Cmd) {
	noCoreFiles()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return unix.Kill(-cmd.Process.Pid, unix.SIGKILL) }
}

func abort(cmd *exec.Cmd) error { return unix.Kill(-cmd.Process.Pid, unix.SIGABRT) }

// signalOf also reads the status by which a shell reports its command's signal.
func signalOf(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return unix.SignalName(status.Signal())
	}
	if code := state.ExitCode(); code > 128 {
		return unix.SignalName(syscall.Signal(code - 128))
	}
	return ""
}
