package signal

import (
	"context"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/irsift/irsift/oracle/internal/child"
)

// tracer follows one process, as a [child.Tracer]. With no map, it only sees what the process loads.
type tracer struct {
	m *Map
	// log, if not nil, is the process's stderr. Its length at a stop says which program was being compiled.
	log *os.File
	// unset has the variables to empty, each with its "=".
	unset []string

	program   string
	loaded    []mapping
	addresses []uint64 // of each file's code, as far as it has the copy
	handler   *handler // or nil
	stops     []stop
	err       error // why the process did not get the copy

	// delays counts the stops for the tracer since the process was last given time for them.
	delays atomic.Int64
}

// stop is a block that ran while it had a breakpoint.
type stop struct {
	block   uint32
	logged  int64 // bytes, by then
	isNew   bool
	entered []string // the names in focus whose function it starts
}

// hit is a breakpoint that a process has handled itself.
type hit struct {
	address uint64
	logged  int64
}

// stopTime is what a stop is taken to delay a process by. It is 18 to 55 µs on an idle machine.
const stopTime = 200 * time.Microsecond

func (t *tracer) Delay() time.Duration { return time.Duration(t.delays.Swap(0)) * stopTime }

// run is [child.Run] under the tracer. Its stops are complete afterwards.
func (t *tracer) run(ctx context.Context, spec child.Spec) (child.Exit, error) {
	spec.Tracer = t
	exit, err := child.Run(ctx, spec)
	if t.handler == nil {
		return exit, err
	}
	for _, h := range t.handler.finish() {
		if f, block := t.blockAt(h.address); f != nil {
			isNew, _ := t.m.hit(block)
			t.stops = append(t.stops, stop{block: block, logged: h.logged, isNew: isNew})
		}
	}
	return exit, err
}

// blockAt returns the block that starts at an address, with its file, or else nil.
func (t *tracer) blockAt(address uint64) (*codeFile, uint32) {
	for i, start := range t.addresses {
		f := &t.m.files[i]
		if address-start >= uint64(f.size) {
			continue
		}
		if block, found := t.m.blockAt(f.place + uint32(address-start)); found {
			return f, block
		}
	}
	return nil, 0
}

// mapping is executable memory of a process that shows a file from an offset on.
type mapping struct {
	path               string
	start, end, offset uint64
}

// readMappings reads /proc/PID/maps.
func readMappings(maps string) (code []mapping) {
	for line := range strings.Lines(maps) {
		fields, path := strings.Fields(line), strings.IndexByte(line, '/')
		if len(fields) < 6 || path < 0 || !strings.Contains(fields[1], "x") {
			continue
		}
		hex := func(digits string) uint64 {
			n, _ := strconv.ParseUint(digits, 16, 64) // a zero matches no file's code
			return n
		}
		start, end, _ := strings.Cut(fields[0], "-")
		code = append(code, mapping{strings.TrimSuffix(line[path:], "\n"), hex(start), hex(end), hex(fields[2])})
	}
	return code
}

// addressOf returns where a process has a file's code, unless the file has changed since it was copied.
func addressOf(f codeFile, loaded []mapping) (uint64, bool) {
	now, err := os.Stat(f.path)
	if err != nil || !os.SameFile(now, f.info) || now.Size() != f.info.Size() {
		return 0, false
	}
	if f.foreign == nil && !now.ModTime().Equal(f.info.ModTime()) {
		return 0, false
	}
	for _, m := range loaded {
		if m.path == f.path && m.offset <= uint64(f.offset) && uint64(f.offset+f.size)-m.offset <= m.end-m.start {
			return m.start + uint64(f.offset) - m.offset, true
		}
	}
	return 0, false
}
