//go:build unix

package fuzz

import (
	"syscall"
	"time"
)

// ownCPU returns the CPU time of this process, or zero if the system will not say.
func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
