package signal

import (
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// tracer follows one process, as a [child.Tracer]. With no map, it only sees what the process loads.
type tracer struct {
	m *Map
	// log, if not nil, is the process's stderr. Its length at a stop says which program was being compiled.
	log *os.File
	// unset has the variables to empty, each with its "=".
	unset []string

	program string
	loaded  []mapping
	stops   []stop
	delay   atomic.Int64
	err     error // why the process did not get the copy
}

// stop is a block that ran while it had a breakpoint.
type stop struct {
	block   uint32
	logged  int64 // bytes, by then
	isNew   bool
	entered []string // the names in focus whose function it starts
}

// stopTime is what a stop is taken to delay a process by. It is 5 to 30 µs on an idle machine.
const stopTime = 200 * time.Microsecond

func (t *tracer) Delay() time.Duration { return time.Duration(t.delay.Swap(0)) }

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
