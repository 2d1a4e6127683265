package gcn

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/oracle/internal/platform"
)

// Buffer is global memory that the code may read and write.
type Buffer struct {
	Address uint64
	Data    []byte
}

// Launch describes a dispatch.
type Launch struct {
	Function string
	// Items are those of one workgroup. Shape has its size in each dimension, and Groups how many there are.
	// If those are left out, there is one row of items.
	Items         int
	Shape, Groups [3]int
	Buffers       []Buffer
	Steps         int // instructions, for all waves together

	// Lean is 0 if approximate instructions on f32 round to nearest, 1 if away from zero and -1 if towards it.
	// Each is within the one ulp that the manuals allow.
	Lean int
	// Approximated, if not nil, is set once such an instruction has had to round.
	Approximated *bool

	// KernelArgs is the explicit part of a kernel's argument segment.
	KernelArgs []byte

	// A shader gets Scalars from s0, and each item's Vectors from v0. The SGPR
	// OffsetRegister gets the [ScratchOffset].
	Scalars        []uint32
	Vectors        [][]uint32
	OffsetRegister int
	// It returns this many SGPRs and VGPRs.
	ScalarResults, VectorResults int
}

// Result is what a shader returned for one item.
type Result struct{ Scalars, Vectors []uint32 }

// Where things are. A wave's offset carries into the high half of the scratch address.
const (
	kernelArgsStart = 0x3_ffff_0000 // as aligned as any argument asks
	packetStart     = 0x4_0000_1000
	scratchStart    = 0x5_ffff_f000
	sharedAperture  = 0x1000 << 32
	privateAperture = 0x2000 << 32
	mostScratch     = 1 << 17 // for each lane
	mostLDS         = 160 << 10
	// dynamicStack is what a runtime adds for calls of unknown depth.
	dynamicStack = 1 << 14
)

// ScratchOffset returns where a wave's private memory starts.
func ScratchOffset(wave int) uint32 { return uint32(wave+1) * mostScratch * mostLanes * 2 }

// dispatch is what the waves of a workgroup share.
type dispatch struct {
	*Module
	Launch
	settings map[string]string
	declared registers
	global   []*region
	lds      region
	garbage  *rand.Rand
	steps    int
	at       int // the current instruction
	group    [3]uint32
}

// Run runs a kernel or shader, which changes the launch's buffers. Its error is a
// [*Fault], an [Unsupported] or an [InternalError].
func (m *Module) Run(launch Launch) (results []Result, err error) {
	d := &dispatch{Module: m, Launch: launch, settings: m.settings[launch.Function], steps: launch.Steps, garbage: rand.New(rand.NewPCG(1, 2))}
	defer func() { err = errorOf(recover(), m.lines[d.at]) }()
	if d.Shape == [3]int{} {
		d.Shape, d.Groups = [3]int{d.Items, 1, 1}, [3]int{1, 1, 1}
	}
	if d.settings == nil {
		refuse("output without the function")
	}
	for _, b := range launch.Buffers {
		d.global = append(d.global, &region{base: b.Address, data: b.Data})
	}
	isKernel := d.settings["kernel"] != ""
	if isKernel {
		d.prepareKernel()
	} else {
		d.prepareShader()
	}
	for group := range d.Groups[0] * d.Groups[1] * d.Groups[2] {
		d.group = coordinates(group, d.Groups)
		results = append(results, d.runGroup(isKernel)...)
	}
	return results, nil
}

// coordinates returns the three numbers of the nth in a box.
func coordinates(n int, box [3]int) [3]uint32 {
	return [3]uint32{uint32(n % box[0]), uint32(n / box[0] % box[1]), uint32(n / box[0] / box[1])}
}

// runGroup runs each wave as far as it can go, so that one which lacks a barrier gets ahead of the others.
func (d *dispatch) runGroup(isKernel bool) (results []Result) {
	d.lds.data = d.junk(len(d.lds.data))
	var waves []*wave
	for first := 0; first < d.Items; first += d.arch.WaveSize {
		w, lanes := d.newWave(first/d.arch.WaveSize), min(d.Items-first, d.arch.WaveSize)
		w.sgpr[exec], w.sgpr[exec+1] = uint32(lowBits(uint64(lanes))), uint32(lowBits(uint64(lanes))>>32)
		if isKernel {
			w.startKernel(first, lanes)
		} else {
			w.startShader(first, lanes)
		}
		waves = append(waves, w)
	}
	for slices.ContainsFunc(waves, func(w *wave) bool { return !w.done }) {
		for _, w := range waves {
			w.run()
		}
	}
	for i, w := range waves {
		results = append(results, w.results(min(d.Items-i*d.arch.WaveSize, d.arch.WaveSize))...)
	}
	return results
}

// setting reads a number. An expression, as for a caller of unknown code, gives otherwise.
func (d *dispatch) setting(name string, otherwise int) int {
	if n, err := strconv.Atoi(d.settings[name]); err == nil {
		return n
	}
	return otherwise
}

func (d *dispatch) junk(size int) []byte {
	if size < 0 {
		refuse("a segment of negative size")
	}
	data := make([]byte, size+8)
	for at := 0; at < size; at += 8 {
		binary.LittleEndian.PutUint64(data[at:], d.garbage.Uint64())
	}
	return data[:size]
}

func (d *dispatch) newWave(number int) *wave {
	room := max(d.declared.vectors+d.declared.accumulators, 3) // a kernel gets up to three work-item IDs, declared or not
	for _, inputs := range d.Vectors {
		room = max(room, len(inputs))
	}
	w := &wave{dispatch: d, pc: d.labels[d.Function], vgpr: make([][mostLanes]uint32, 0, min(room, numVectors))}
	for i := range w.sgpr {
		w.sgpr[i] = uint32(d.garbage.Uint64())
	}
	size := d.setting("private_segment_fixed_size", d.setting("ScratchSize", dynamicStack))
	if d.setting("uses_dynamic_stack", len(d.settings["uses_dynamic_stack"])) != 0 {
		size += dynamicStack
	}
	if size < 0 || size > mostScratch {
		refuse("scratch of this size")
	}
	w.scratch = region{base: scratchStart + uint64(ScratchOffset(number)), data: d.junk((size + 3) &^ 3 * d.arch.WaveSize)}
	return w
}

func (d *dispatch) prepareKernel() {
	const sharedBaseAt, privateBaseAt = 196, 192 // in the implicit arguments, for GFX8
	if d.declared = kernelRegisters(d.setting); d.setting("user_sgpr_kernarg_preload_length", 0) != 0 {
		refuse("arguments that are loaded into SGPRs beforehand")
	}
	d.lds.data = d.junk(min(d.setting("group_segment_fixed_size", 0), mostLDS))
	args := d.junk(max(min(d.setting("kernarg_size", 0), mostLDS), len(d.KernelArgs)))
	implicit, packet, dimensions := args[min((copy(args, d.KernelArgs)+7)&^7, len(args)):], d.junk(64), 1
	put := func(record []byte, at, size, value int) {
		if at+size <= len(record) {
			copy(record[at:], binary.LittleEndian.AppendUint64(nil, uint64(value))[:size])
		}
	}
	put(implicit, sharedBaseAt, 4, sharedAperture>>32)
	put(implicit, privateBaseAt, 4, privateAperture>>32)
	for i, size := range d.Shape {
		put(implicit, 4*i, 4, d.Groups[i])
		put(implicit, 12+2*i, 2, size)
		put(implicit, 18+2*i, 2, 0) // no workgroup is partial
		put(implicit, 40+8*i, 8, 0) // and the grid has no offset
		put(packet, 4+2*i, 2, size)
		put(packet, 12+4*i, 4, size*d.Groups[i])
		if size*d.Groups[i] > 1 {
			dimensions = i + 1
		}
	}
	put(implicit, 64, 2, dimensions)
	put(packet, 2, 2, dimensions)
	put(packet, 10, 2, 0)
	d.global = append(d.global, &region{base: kernelArgsStart, data: args, readOnly: true}, &region{base: packetStart, data: packet, readOnly: true})
}

// scratchFormat returns the last word of the descriptor of private memory.
func scratchFormat(a Arch) uint32 {
	return addsLane | uint32(a.WaveSize/32+1)<<indexStrideShift
}

// startKernel fills the registers in the order that AMDGPUUsage gives.
func (w *wave) startKernel(first, lanes int) {
	offset, next := ScratchOffset(first/w.arch.WaveSize), 0
	for _, field := range []struct {
		name   string
		values []uint32
		count  int
	}{
		{"user_sgpr_private_segment_buffer", []uint32{scratchStart & math.MaxUint32, scratchStart>>32 | swizzled, math.MaxUint32, scratchFormat(w.arch)}, 4},
		{"user_sgpr_dispatch_ptr", []uint32{packetStart & math.MaxUint32, packetStart >> 32}, 2},
		{"user_sgpr_queue_ptr", nil, 2},
		{"user_sgpr_kernarg_segment_ptr", []uint32{kernelArgsStart & math.MaxUint32, kernelArgsStart >> 32}, 2},
		{"user_sgpr_dispatch_id", nil, 2}, {"user_sgpr_flat_scratch_init", nil, 2}, {"user_sgpr_private_segment_size", nil, 1},
		{"system_sgpr_workgroup_id_x", w.group[0:1], 1}, {"system_sgpr_workgroup_id_y", w.group[1:2], 1},
		{"system_sgpr_workgroup_id_z", w.group[2:3], 1}, {"system_sgpr_workgroup_info", nil, 1},
		{"system_sgpr_private_segment_wavefront_offset", []uint32{offset}, 1},
	} {
		if field.name == "system_sgpr_workgroup_id_x" { // some GPUs pad those before it
			next = min(max(next, w.setting("user_sgpr_count", 0)), lastSGPR/2)
		}
		if w.setting(field.name, len(w.settings[field.name])) != 0 {
			copy(w.sgpr[next:], field.values)
			next += field.count
		}
	}
	for lane := range lanes {
		ids := coordinates(first+lane, w.Shape)
		w.unchecked(0)[lane] = ids[0]
		for dimension := 1; dimension <= min(w.setting("system_vgpr_workitem_id", 0), 2); dimension++ {
			if w.arch.Is(platform.PackedIDs) {
				w.unchecked(0)[lane] |= ids[dimension] << (10 * dimension)
			} else {
				w.unchecked(dimension)[lane] = ids[dimension]
			}
		}
	}
	if w.arch.Generation >= 12 { // the workgroup's numbers, and the wave's in it
		w.sgpr[ttmp+9], w.sgpr[ttmp+7], w.sgpr[ttmp+8] = w.group[0], w.group[1]|w.group[2]<<16, uint32(first/w.arch.WaveSize)<<25
	}
	w.mode = uint32(w.setting("float_round_mode_32", 0) | w.setting("float_round_mode_16_64", 0)<<2 |
		w.setting("float_denorm_mode_32", 0)<<modeDenormShift | w.setting("float_denorm_mode_16_64", 3)<<(modeDenormShift+2) |
		w.setting("dx10_clamp", 1)*modeDX10Clamp | w.setting("ieee_mode", 1)*modeIEEE)
}

// prepareShader reads the comments that llc leaves after a function.
func (d *dispatch) prepareShader() {
	d.declared.scalars = max(d.setting("TotalNumSgprs", d.setting("NumSgprs", lastSGPR+1)), d.ScalarResults)
	d.declared.vectors = max(d.setting("NumVgprs", firstAGPR), d.VectorResults)
	size, _, _ := strings.Cut(d.settings["LDSByteSize"], " ")
	n, _ := strconv.Atoi(size)
	d.lds.data = d.junk(min(n, mostLDS))
}

func (w *wave) startShader(first, lanes int) {
	copy(w.sgpr[:lastSGPR], w.Scalars)
	if w.OffsetRegister > lastSGPR {
		refuse("more arguments than SGPRs")
	}
	if len(w.Vectors) < first+lanes {
		refuse("a kernel with no descriptor")
	}
	w.sgpr[w.OffsetRegister] = ScratchOffset(first / w.arch.WaveSize)
	for lane := range lanes {
		if len(w.Vectors[first+lane]) > firstAGPR {
			refuse("more arguments than VGPRs")
		}
		for i, value := range w.Vectors[first+lane] {
			w.unchecked(i)[lane] = value
		}
	}
	w.mode = uint32(w.setting("FloatMode", 0xf0) | modeDX10Clamp | w.setting("IeeeMode", 0)*modeIEEE)
}

func (w *wave) results(lanes int) []Result {
	results := make([]Result, lanes)
	for lane := range results {
		for i := range w.ScalarResults {
			results[lane].Scalars = append(results[lane].Scalars, *w.scalar(i))
		}
		for i := range w.VectorResults {
			results[lane].Vectors = append(results[lane].Vectors, w.vector(i)[lane])
		}
	}
	return results
}
