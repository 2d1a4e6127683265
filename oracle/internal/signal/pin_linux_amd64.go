package signal

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A traced process and its tracer take turns. On two cores, each turn must wake one from its
// sleep: in a virtual machine a stop then took 55 µs, against 18 µs on one core.

// manyStops are worth the risk that a process is tied to a core which others come to want.
const manyStops = 200

// shareCore ties this thread and a traced one to the core that this is on, and returns what frees
// this thread again. It returns nil if that cannot be done, or the core is in the set of those that are taken.
func shareCore(traced int, taken *sync.Map) (unpin func()) {
	var core uint32
	var before, only unix.CPUSet
	_, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0)
	if errno != 0 || unix.SchedGetaffinity(0, &before) != nil {
		return nil
	}
	if _, isTaken := taken.LoadOrStore(core, true); isTaken {
		return nil
	}
	only.Set(int(core))
	_, _ = unix.SchedSetaffinity(0, &only), unix.SchedSetaffinity(traced, &only) // without which it is only slower
	return func() {
		_ = unix.SchedSetaffinity(0, &before)
		taken.Delete(core)
	}
}
