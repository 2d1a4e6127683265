package amdgpu

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// Func is a kernel or shader on its way through the stages.
type Func struct {
	GPU
	faults fault.Set
	module *ir.Module
	fn     *ir.Func

	// From Uniformity.
	blocks    []block
	position  []int  // in blocks, by the ID of a block of IR
	divergent []bool // by the ID of a value

	// From Select.
	code      []instr
	spare     []instr // room for the next rewrite
	registers []register
	inputs    [numFiles]int // how many registers the convention fills
	needs     needs

	// From Allocate.
	used [numFiles]int

	noted [numRisks]bool // by any stage
}

// needs is what the code asks of its frame and of the runtime.
type needs struct {
	scratch, lds, kernelArgs uint64 // in bytes; scratch is for each lane
	usesLDS, flatScratch     bool
	itemIDs                  int // the last dimension whose work-item ID is read
	globals                  []*ir.Global
}

// NewFunc starts on a function that package lower has been through.
func NewFunc(gpu GPU, faults fault.Set, m *ir.Module, f *ir.Func) *Func {
	return &Func{GPU: gpu, faults: faults, module: m, fn: f}
}

func (f *Func) isKernel() bool { return f.fn.CallAttrs().Conv == kernelConvention }

// kind says what an operand is. The first two are the register files.
type kind uint8

const (
	sgpr kind = iota
	vgpr
	immediate
	word // text, such as vcc or an inline float
	// Frame chooses the registers of these.
	scratchDescriptor
	waveOffset

	numFiles = 2
)

// operand is a number, a word or some consecutive dwords of a register.
type operand struct {
	kind    kind
	negated bool
	bits    uint32
	count   int
	// Before allocation, first counts within the virtual register. After it,
	// first is the number of a real one.
	virtual, first int
	text           string
}

var (
	vcc  = operand{kind: word, text: "vcc"}
	exec = operand{kind: word, text: "exec"}
	off  = operand{kind: word, text: "off"}
	zero = number(0)
)

func number(bits uint32) operand { return operand{kind: immediate, count: 1, bits: bits} }
func named(text string) operand  { return operand{kind: word, text: text} }

func (o operand) isRegister() bool { return o.kind < numFiles }

// isLiteral reports whether o is a number that takes a dword after the instruction.
func (o operand) isLiteral() bool {
	return o.kind == immediate && (int32(o.bits) < -16 || int32(o.bits) > 64)
}

func (o operand) neg() operand {
	o.negated = true
	return o
}

// dword returns one register of a tuple.
func (o operand) dword(i int) operand {
	o.first, o.count = o.first+i, 1
	return o
}

// dwords returns the registers of a tuple.
func (o operand) dwords() []operand {
	list := make([]operand, o.count)
	for i := range list {
		list[i] = o.dword(i)
	}
	return list
}

// register is a virtual register of one to four dwords.
type register struct {
	size   int
	file   kind
	pinned bool // the convention has set place
	// Allocate sets the rest. It is live from start to end.
	spilled    bool
	start, end int
	place      int       // the real register, or the spill slot
	hint       *register // which it is a copy of
}

func (f *Func) newRegister(file kind, size int) operand {
	f.registers = append(f.registers, register{file: file, size: size})
	return operand{kind: file, count: size, virtual: len(f.registers) - 1}
}

// pinnedRegister returns a virtual register that must be a certain real one.
func (f *Func) pinnedRegister(file kind, place int) operand {
	o := f.newRegister(file, 1)
	f.registers[o.virtual].pinned, f.registers[o.virtual].place = true, place
	return o
}

// queue says how a memory instruction is waited for.
type queue uint8

const (
	noMemory queue = iota
	vectorMemory
	localMemory
	scalarMemory
	flatMemory
)

// label names a place in the code. Each block has three; zero is none.
type label int

const labelsPerBlock = 3

func entryOf(block int) label { return label(1 + labelsPerBlock*block) }
func headOf(block int) label  { return entryOf(block) + 1 } // where a divergent loop goes back to
func tailOf(block int) label  { return entryOf(block) + 2 } // where a wave with no lane in it skips to
func (l label) block() int    { return (int(l) - 1) / labelsPerBlock }

// instr is an instruction, or with no name the definition of its label.
type instr struct {
	name      string
	operands  []operand
	defines   bool // the first operand is written and not read
	queue     queue
	modifiers string
	label     label
}

// The instructions that stages look for.
const (
	jump        = "s_branch"
	branchIfVCC = "s_cbranch_vccnz"
	branchIfSCC = "s_cbranch_scc1"
	scalarMove  = "s_mov_b32"
	vectorMove  = "v_mov_b32_e32"
	// toEpilog ends a shader with a result. It only keeps its operands alive.
	toEpilog = "; return to the epilog"
)

// emit adds an instruction that writes no register of ours.
func (f *Func) emit(name string, operands ...operand) *instr {
	f.code = append(f.code, instr{name: name, operands: operands})
	return &f.code[len(f.code)-1]
}

// assign adds an instruction that writes its first operand.
func (f *Func) assign(name string, operands ...operand) *instr {
	in := f.emit(name, operands...)
	in.defines = true
	return in
}

// compute adds an instruction that writes a new register.
func (f *Func) compute(name string, file kind, size int, sources ...operand) operand {
	result := f.newRegister(file, size)
	f.assign(name, append(append(make([]operand, 0, 1+len(sources)), result), sources...)...)
	return result
}

// move copies a dword. From a VGPR to an SGPR, the value must be uniform.
func (f *Func) move(to, from operand) {
	switch {
	case to.kind == vgpr:
		f.assign(vectorMove, to, from)
	case from.kind == vgpr:
		f.assign("v_readfirstlane_b32", to, from)
	default:
		f.assign(scalarMove, to, from)
	}
}

// rewrite hands each instruction to a stage, which emits what takes its place.
func (f *Func) rewrite(each func(instr)) {
	old := f.code
	f.code = slices.Grow(f.spare[:0], len(old)+len(old)/4)
	for _, in := range old {
		each(in)
	}
	f.spare = old
}

func (f *Func) keep(in instr) { f.code = append(f.code, in) }
