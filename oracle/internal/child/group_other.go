//go:build !unix

package child

import (
	"fmt"
	"os"
	"os/exec"
)

func isolate(*exec.Cmd) {}

func abort(cmd *exec.Cmd) error { return cmd.Process.Kill() }

// signalOf names the exception codes by which Windows reports a crash.
func signalOf(state *os.ProcessState) string {
	if code := uint32(state.ExitCode()); code>>30 == 3 && code != 1<<32-1 {
		return fmt.Sprintf("exception %#x", code)
	}
	return ""
}
