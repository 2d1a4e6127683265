package child

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// watchMemory polls, because a limit on address space would stop any compiler
// built with a sanitizer from starting.
func watchMemory(ctx context.Context, group int, limit int64, stop func(error)) {
	// A look at /proc takes milliseconds, and most children end within a second, in
	// which none can fill the limit.
	timer := time.NewTimer(time.Second)
	defer timer.Stop()
	for ; ; timer.Reset(500 * time.Millisecond) {
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
			if resident(group) > limit {
				stop(Memory)
			}
		}
	}
}

// resident returns the bytes that a process group holds, or zero without /proc.
func resident(group int) (total int64) {
	const groupField, pagesField = 2, 21 // after the command's name; see proc_pid_stat(5)
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > pagesField && string(fields[groupField]) == strconv.Itoa(group) {
			pages, _ := strconv.ParseInt(string(fields[pagesField]), 10, 64)
			total += pages * int64(os.Getpagesize())
		}
	}
	return total
}
