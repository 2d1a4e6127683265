package cli

import (
	"os"
	"runtime"
)

// heapPerCore is how much garbage may pile up for each core. A campaign keeps only
// a few megabytes alive, so Go would collect hundreds of times a second, which
// took a third of its time.
const heapPerCore = 32 << 20

// ballast returns memory that makes the collector wait while it is kept. It is
// never touched, so it is never resident. Unlike a high GOGC, it does not
// multiply the memory that a large module takes.
func ballast() []byte {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	return make([]byte, heapPerCore*min(runtime.GOMAXPROCS(0), 16))
}
