package gcn

// queue is a kind of memory operation whose results come back in order.
type queue uint8

const (
	vectorMemory queue = iota
	localMemory
	scalarMemory // in any order, so only a wait for all of them helps
	numQueues
)

// ticket is an operation that has been issued. The zero ticket is done.
type ticket struct {
	queue  queue
	number int
}

func (w *wave) issue(q queue) ticket {
	w.issued[q]++
	return ticket{q, w.issued[q]}
}

// waitFor lets so many of a queue's operations stay under way.
func (w *wave) waitFor(q queue, left uint64) {
	if left == 0 || q != scalarMemory {
		w.finished[q] = max(w.finished[q], w.issued[q]-int(left))
	}
}

// counters gives the queues that each counter of s_waitcnt counts.
var counters = map[string][]queue{"vmcnt": {vectorMemory}, "lgkmcnt": {localMemory, scalarMemory}}

func init() {
	define("s_waitcnt", func(w *wave, in *instr) {
		if len(in.operands) > 0 {
			refuse("s_waitcnt with a number")
		}
		for _, m := range in.mods {
			for _, q := range counters[m.name] {
				w.waitFor(q, in.number(m.name))
			}
		}
	})
	// GFX12 has an instruction for each counter, and two with a counter in each byte.
	const counterBits = 0x3f
	for name, queues := range map[string][]queue{
		"s_wait_loadcnt": {vectorMemory}, "s_wait_dscnt": {localMemory}, "s_wait_kmcnt": {scalarMemory},
		"s_wait_loadcnt_dscnt": {localMemory, vectorMemory}, "s_wait_storecnt_dscnt": {localMemory},
	} {
		define(name, func(w *wave, in *instr) {
			for i, q := range queues {
				w.waitFor(q, in.operands.at(0).value>>(8*i)&counterBits)
			}
		})
	}
}

// hints change nothing that the emulator models: they are about timing, caches and stores, or announce a barrier's wait. Their operands are not read.
var hints = nameSet(`s_nop v_nop s_clause s_inst_prefetch s_set_inst_prefetch_distance s_delay_alu s_wait_alu s_waitcnt_{depctr,vscnt}
	s_wait_{store,exp,sample,bvh}cnt buffer_gl{0,1}_inv buffer_{invl2,wbl2,wbinvl1,wbinvl1_vol} global_{wb,wbinv} s_sleep s_setprio s_barrier_signal`)

// invalidations are counted as loads, in order with them, though they write no register.
var invalidations = nameSet("global_inv buffer_inv")

// releasesRegisters is a message that a wave may send just before it ends.
const releasesRegisters = "sendmsg(MSG_DEALLOC_VGPRS)"
