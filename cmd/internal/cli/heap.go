package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// So much garbage may pile up before a collection. A campaign on the embedded compiler keeps only
// a few megabytes alive, so Go would collect hundreds of times a second, which took a third of its time.
// With 32 MiB a core it still took a tenth more, as a busy core marks slowly and write barriers stay on for long.
const garbagePerCore, mostGarbage = 96 << 20, 512 << 20

// collectSeldom leaves the collector alone if the user has tuned it.
func collectSeldom() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		pace(garbagePerCore)
	}
}

// pace sets GOGC now and after each collection. One high setting would multiply
// the memory that a large module takes.
func pace(perCore uint64) {
	garbage := min(perCore*uint64(runtime.GOMAXPROCS(0)), mostGarbage)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64(), garbage))
	runtime.AddCleanup(new(*int), pace, perCore)
}

// useCores keeps the collector, too, within the cores that --jobs allows.
func useCores(jobs int) {
	if jobs > 0 && jobs < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(jobs)
	}
}

func gcPercent(live, garbage uint64) int {
	const leastHeap = 4 << 20 // which Go scales by GOGC too
	return int(max(100, 100*garbage/max(live, leastHeap)))
}
