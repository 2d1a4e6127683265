package child

import (
	"os"

	"golang.org/x/sys/unix"
)

// newLog returns a file in memory, or nil if a pipe must do. A pipe wakes its reader for each
// write, and LLVM writes each word of a line by itself.
func newLog() *os.File {
	fd, err := unix.MemfdCreate("irsift-log", unix.MFD_CLOEXEC)
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(fd), "log")
}

// limitLog lets a child write just enough to be over the limit. If that fails, it has ended or has a lower one.
func limitLog(pid int) {
	_ = unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: maxLog + 1, Max: maxLog + 1}, nil)
}
