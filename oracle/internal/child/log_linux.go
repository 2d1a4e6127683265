package child

import (
	"context"
	"os"
	"time"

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

// watchStall stops a child that works for so long without adding to its log. It goes by CPU time, which a busy machine does not stretch.
func watchStall(ctx context.Context, pid int, log *os.File, limit time.Duration, stop func(error)) {
	const looks = 8 // within the limit
	var size int64
	var grewAt time.Duration
	for limit > 0 {
		select {
		case <-ctx.Done():
			return
		case <-time.After(limit / looks):
		}
		used, clockErr := cpuTime(pid)
		info, logErr := log.Stat()
		switch {
		case clockErr != nil || logErr != nil: // it has ended
			return
		case info.Size() > size:
			size, grewAt = info.Size(), used
		case used-grewAt >= limit:
			stop(Time)
			return
		}
	}
}

// cpuTime reads the clock that clock_getcpuclockid(3) names.
func cpuTime(pid int) (time.Duration, error) {
	const kindBits, scheduled = 3, 2
	var now unix.Timespec
	err := unix.ClockGettime(^int32(pid)<<kindBits|scheduled, &now)
	return time.Duration(now.Nano()), err
}
