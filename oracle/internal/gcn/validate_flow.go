package gcn

import "fmt"

// An undefined register is a fine way to write undef or poison, and llc leaves no
// mark on such a read. So this file follows undefined values through copies and
// sums, and objects only where one becomes an address: there no value will do.

// registerSet has a bit for each SGPR, then for each VGPR.
type registerSet [(numScalars + numVectors) / 64]uint64

func setIndex(o operand, i int) int {
	if o.kind == vectorReg {
		return numScalars + o.first + i
	}
	return o.first + i
}

func (s *registerSet) has(o operand, i int) bool {
	n := setIndex(o, i)
	return i < o.count && s[n/64]>>(n%64)&1 != 0
}

func (s *registerSet) put(o operand, i int, member bool) {
	n := setIndex(o, i)
	s[n/64] = s[n/64]&^(1<<(n%64)) | bit(member)<<(n%64)
}

func (s *registerSet) remove(o operand) {
	for i := range o.count {
		s.put(o, i, false)
	}
}

// kernelInputs gives the SGPRs that each directive adds to a kernel's first ones.
var kernelInputs = map[string]int{
	"user_sgpr_private_segment_buffer": 4, "user_sgpr_dispatch_ptr": 2, "user_sgpr_queue_ptr": 2, "user_sgpr_kernarg_segment_ptr": 2,
	"user_sgpr_dispatch_id": 2, "user_sgpr_flat_scratch_init": 2, "user_sgpr_private_segment_size": 1,
	"system_sgpr_workgroup_id_x": 1, "system_sgpr_workgroup_id_y": 1, "system_sgpr_workgroup_id_z": 1,
	"system_sgpr_workgroup_info": 1,
}

// alwaysGiven are the special registers, and the first that llc can allocate,
// which it names for an operand that is wholly undef.
var alwaysGiven = []operand{
	{kind: scalarReg, first: vcc, count: m0 - vcc}, {kind: scalarReg, first: null, count: numScalars - null},
	{kind: scalarReg, first: 0, count: 2}, {kind: scalarReg, first: 4, count: 2}, {kind: vectorReg, first: 0, count: 2},
}

func (v *validator) undefinedAtEntry() (undefined registerSet) {
	for i := range undefined {
		undefined[i] = lowBits(64)
	}
	scalars, vectors := len(v.launch.Scalars), numVectors
	if v.isKernel() {
		// The wave offset always counts: llc reads it, unasked for, in a kernel that
		// has no scratch but uses a private pointer.
		scalars, vectors = 1, 1+v.number("system_vgpr_workitem_id", len(v.settings["system_vgpr_workitem_id"]))
		for name, count := range kernelInputs {
			if v.number(name, len(v.settings[name])) != 0 {
				scalars += count
			}
		}
	} else {
		undefined.remove(operand{kind: scalarReg, first: min(max(v.launch.OffsetRegister, 0), lastSGPR), count: 1})
		if len(v.launch.Vectors) > 0 {
			vectors = len(v.launch.Vectors[0])
		}
	}
	undefined.remove(operand{kind: scalarReg, count: min(scalars, lastSGPR+1)})
	undefined.remove(operand{kind: vectorReg, count: min(vectors, numVectors)})
	for _, o := range alwaysGiven {
		undefined.remove(o)
	}
	return undefined
}

// flow finds the registers that are undefined on every path.
type flow struct {
	*validator
	first, end int
	joins      map[int]*registerSet // at the branch targets that have been reached
	changed    bool                 // at a target that this sweep has passed
}

// undefinedReads checks the entry function, as a callee may be given anything. It
// gives up on code of which it cannot see every write and every edge.
func (v *validator) undefinedReads() *Violation {
	f := &flow{validator: v, first: v.labels[v.launch.Function], joins: map[int]*registerSet{}}
	for f.end = f.first; v.lines[f.end] != endOfFunction; f.end++ {
		if in := v.decoded[f.end]; in == nil || in.form == nil || in.name == "s_setpc_b64" {
			return nil
		}
	}
	for {
		f.changed = false
		if broken := f.sweep(); !f.changed {
			return broken
		}
	}
}

// sweep passes over the code once. Its result holds only if nothing changed.
func (f *flow) sweep() (broken *Violation) {
	undefined, reached := f.undefinedAtEntry(), true
	for at := f.first; at < f.end; at++ {
		if joined := f.joins[at]; joined != nil {
			if reached {
				f.join(at, &undefined)
			}
			undefined, reached = *joined, true
		}
		if !reached {
			continue
		}
		// A comment on either side of a label has the next instruction's number, so
		// it counts on every edge. That can only define more.
		for _, o := range f.implicit[at] {
			undefined.remove(o)
		}
		in := f.decoded[at]
		if broken == nil {
			if broken = f.addresses(in, &undefined); broken != nil {
				broken.Instruction = f.lines[at]
			}
		}
		f.step(in, &undefined)
		if in.target >= 0 && f.join(in.target, &undefined) && in.target <= at {
			f.changed = true
		}
		reached = in.name != "s_branch" && in.name != "s_endpgm"
	}
	return broken
}

// join reports whether an edge tells its target anything new.
func (f *flow) join(target int, undefined *registerSet) bool {
	joined := f.joins[target]
	if joined == nil {
		f.joins[target] = new(*undefined)
		return true
	}
	old := *joined
	for i := range joined {
		joined[i] &= undefined[i]
	}
	return *joined != old
}

func nameSet(patterns string) map[string]bool {
	set := map[string]bool{}
	for _, name := range expand(patterns) {
		set[name] = true
	}
	return set
}

var (
	// spreading instructions give any value at all if a source does.
	spreading = nameSet("s_mov_b{32,64} s_{add,sub}_{i,u}32 s_addc_u32 v_mov_b32 v_readfirstlane_b32 v_{add,sub,subrev}{,_co,_nc}_u32")
	// wild instructions write registers that they do not name.
	wild = nameSet("s_swappc_b64 s_set_gpr_idx_on s_movreld_b{32,64} v_movreld_b32")
)

func (f *flow) step(in *instr, undefined *registerSet) {
	if wild[in.name] {
		*undefined = registerSet{}
	}
	before, slots := *undefined, in.form.slotsOf(in)
	for i, s := range slots {
		if s.class.isWritten() {
			undefined.remove(in.operands[i])
		}
	}
	if !spreading[in.name] || in.mods != nil {
		return
	}
	for i, s := range slots {
		for n := range in.operands[0].count {
			if !s.class.isWritten() && before.has(in.operands[i], n) && in.operands[0].first != null {
				undefined.put(in.operands[0], n, true)
			}
		}
	}
}

func (f *flow) addresses(in *instr, undefined *registerSet) *Violation {
	form := in.form
	if form.encodings&(smem|ds|vectorAccess) == 0 {
		return nil
	}
	if form.encodings == ds && f.arch.Generation == 8 && undefined.has(namedOperands["m0"], 0) {
		return violation(UndefinedRead, "nothing defines m0, which bounds the LDS")
	}
	for i, s := range form.slotsOf(in) {
		o := in.operands[i]
		// Data may be undefined, and so may one of a buffer's index and offset.
		if s.class.isWritten() || s.class == vectorIn || s.class == addressIn && in.has("idxen") {
			continue
		}
		for n := range 2 { // a descriptor starts with its address
			if undefined.has(o, n) {
				return violation(UndefinedRead, fmt.Sprintf("the address in operand %d comes from a register that nothing defines", i+1))
			}
		}
	}
	return nil
}
