package amdgpu

import (
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/internal/fault"
)

// The hardware counts the memory operations under way in two counters.
const (
	vectorCounter = iota
	otherCounter  // the LDS and scalar memory
	numCounters
)

var counterNames = [numCounters]string{" vmcnt(", " lgkmcnt("}

// longestCount fits both counters on both generations.
const longestCount = 15

// queues says which counters an access raises, and whether it may overtake others.
var queues = [...]struct {
	counts    [numCounters]bool
	unordered bool
}{
	vectorMemory: {counts: [numCounters]bool{vectorCounter: true}},
	localMemory:  {counts: [numCounters]bool{otherCounter: true}},
	scalarMemory: {[numCounters]bool{otherCounter: true}, true},
	flatMemory:   {[numCounters]bool{true, true}, true},
}

// counter numbers the operations from one.
type counter struct {
	issued, finished, lastLoad int
	unordered                  bool               // among those that have not finished
	fills                      [numFiles][256]int // the last load into each register
}

// Wait puts an s_waitcnt before the first use of each loaded register. It waits
// for all loads at a label or a branch, so it need not follow the control flow.
func Wait(f *Func) {
	var counters [numCounters]counter
	sinceLaneRead := laneReadHazard
	f.rewrite(func(in instr) {
		waits := ""
		for i := range counters {
			if c := &counters[i]; in.label != 0 && in.name != "" && f.faults.Has(fault.WaitForgotten) {
				c.finished = c.issued
			} else if left, must := c.waitFor(in); must {
				waits += counterNames[i] + strconv.Itoa(left) + ")"
			}
		}
		if waits != "" {
			f.emit("s_waitcnt").modifiers = waits
		}
		if strings.HasPrefix(in.name, "buffer_") && sinceLaneRead < laneReadHazard {
			f.emit("s_nop", number(uint32(laneReadHazard-sinceLaneRead-1)))
			sinceLaneRead = laneReadHazard
		}
		if strings.HasPrefix(in.name, "v_read") {
			sinceLaneRead = 0
		} else if in.name != "" {
			sinceLaneRead++
		}
		for i, counts := range queues[in.queue].counts {
			if counts {
				counters[i].issue(in)
			}
		}
		f.keep(in)
	})
}

// laneReadHazard is how many wait states must pass before a buffer access may use
// an SGPR that the vector unit wrote. No counter tells.
const laneReadHazard = 5

// waitFor returns how many operations may still be under way when an instruction runs.
func (c *counter) waitFor(in instr) (left int, must bool) {
	if c.lastLoad <= c.finished {
		return 0, false
	}
	needed := 0
	if in.label != 0 {
		needed = c.lastLoad
	}
	for _, o := range in.operands {
		for i := 0; i < o.count && o.isRegister(); i++ {
			needed = max(needed, c.fills[o.kind][o.first+i])
		}
	}
	if needed <= c.finished {
		return 0, false
	}
	if !c.unordered {
		left = min(c.issued-needed, longestCount-1)
	}
	c.finished, c.unordered = c.issued-left, false
	return left, true
}

func (c *counter) issue(in instr) {
	c.issued++
	if c.unordered = c.unordered || queues[in.queue].unordered; in.defines {
		c.lastLoad = c.issued
		for _, o := range in.operands[0].dwords() {
			c.fills[o.kind][o.first] = c.issued
		}
	}
}
