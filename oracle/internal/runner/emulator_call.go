package runner

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/gcn"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// gpuCall passes one input to both the interpreter and the emulator.
type gpuCall struct {
	*emulator
	program *interp.Program
	f       *ir.Func
	input   interp.Input
	launch  gcn.Launch
	returns []*ir.Type
}

// emptyLaunch gives a shader its registers, with nothing in them.
func (r *emulator) emptyLaunch(f *ir.Func) gcn.Launch {
	const anyRegisters = 256
	call := gpuCall{emulator: r, program: interp.Load(new(ir.Module), interp.Every), f: f, input: interp.Input{Items: 1}}
	if call.prepare() != nil { // it is not known which are given
		return gcn.Launch{Function: f.Name(), Scalars: make([]uint32, anyRegisters)}
	}
	return call.launch
}

func (c *gpuCall) prepare() error {
	grid := c.input.FullGrid()
	c.launch = gcn.Launch{Function: c.f.Name(), Items: c.input.Items, Shape: grid.Shape, Groups: grid.Groups}
	for i, b := range c.input.Buffers {
		c.launch.Buffers = append(c.launch.Buffers, gcn.Buffer{Address: interp.BufferAddress(i) + uint64(b.Skew), Data: slices.Clone(b.Data)})
	}
	switch {
	case c.f.CallAttrs().Conv != "amdgpu_kernel" && c.input.Grid != interp.Grid{}:
		return errors.New("unsupported: a shader on a grid")
	case !c.fits(c.f):
		return errors.New("unsupported: a function for another GPU")
	case !allowsShape(c.program.Module(), c.f, grid.Shape):
		return errors.New("the function does not allow a workgroup of this size")
	case c.f.CallAttrs().Conv == "amdgpu_kernel":
		return c.prepareKernel()
	}
	return c.prepareShader()
}

// globalSpaces are the address spaces in which an input's buffers can lie.
var globalSpaces = []int{0, 1, 4}

// argument returns the bytes of a work-item's argument.
func (c *gpuCall) argument(i, item int) (data []byte, err error) {
	t := c.f.Params()[i].Type()
	size := gpuLayout.Bits(t.Scalar()) / 8
	if t.IsAggregate() || !slices.Contains([]int{8, 16, 32, 64}, gpuLayout.Bits(t.Scalar())) || c.f.CallAttrs().Param(i).Has("byref", "signext", "zeroext") ||
		t.Scalar().IsPointer() && !slices.Contains(globalSpaces, t.AddrSpace()) {
		return nil, fmt.Errorf("unsupported: an argument of type %s", t)
	}
	lanes := c.program.ItemLanes(c.f, i, c.input, item)
	for n := range max(t.Len(), 1) {
		var bits uint64
		if n < len(lanes) {
			if bits = lanes[n].Bits; lanes[n].Kind == interp.Pointer && t.Scalar().IsPointer() {
				bits += c.launch.Buffers[lanes[n].Buffer].Address
			} else if lanes[n].Wide != nil {
				return nil, errors.New("unsupported: an argument wider than its type")
			}
		}
		data = binary.LittleEndian.AppendUint64(data, bits)[:len(data)+size]
	}
	return data, nil
}

// makeUniform gives every work-item the first one's argument, or else the value
// that its wave gets.
func (c *gpuCall) makeUniform(i int, ofWave func(int) uint32) {
	name, t := interp.ParamName(c.f, i), c.f.Params()[i].Type()
	lanes := c.input.Lanes(name)
	lanes = lanes[:min(len(lanes), max(t.Len(), 1))]
	if ofWave != nil {
		lanes = nil
		for item := range c.input.Items {
			lanes = append(lanes, interp.Lane{Bits: uint64(ofWave(item / c.GPU.WaveSize))})
		}
	}
	c.input.Args = append([]interp.Arg{{Name: name, Lanes: lanes}}, c.input.Args...)
}

func (c *gpuCall) prepareKernel() error {
	for i, param := range c.f.Params() {
		data, err := c.argument(i, 0)
		if err != nil {
			return err
		}
		c.makeUniform(i, nil)
		args, t := c.launch.KernelArgs, param.Type()
		args = append(args, make([]byte, -len(args)&int(gpuLayout.Align(t)-1))...)
		c.launch.KernelArgs = append(append(args, data...), make([]byte, int(gpuLayout.Size(t))-len(data))...)
	}
	return nil
}

// registers appends an argument as dwords.
func (c *gpuCall) registers(list []uint32, i, item int) ([]uint32, error) {
	data, err := c.argument(i, item)
	if t := c.f.Params()[i].Type(); gpuLayout.Bits(t.Scalar()) < 32 {
		return nil, fmt.Errorf("unsupported: a shader's argument of type %s", t)
	}
	for word := range slices.Chunk(data, 4) {
		list = append(list, binary.LittleEndian.Uint32(word))
	}
	return list, err
}

// mergedOffsetRegister holds the scratch wave offset of hull and geometry shaders from GFX9.
const mergedOffsetRegister = 5

func (c *gpuCall) prepareShader() (err error) {
	attrs, l := c.f.CallAttrs(), &c.launch
	merged := c.GPU.Generation >= 9 && (attrs.Conv == "amdgpu_hs" || attrs.Conv == "amdgpu_gs")
	l.Vectors = make([][]uint32, l.Items)
	for i := range c.f.Params() {
		if interp.IsDivergent(c.f, i) {
			for item := 0; item < l.Items && err == nil; item++ {
				l.Vectors[item], err = c.registers(l.Vectors[item], i, item)
			}
		} else {
			first := len(l.Scalars)
			l.Scalars, err = c.registers(l.Scalars, i, 0)
			switch {
			case !merged || first > mergedOffsetRegister || len(l.Scalars) <= mergedOffsetRegister:
				c.makeUniform(i, nil)
			case len(l.Scalars) == first+1:
				c.makeUniform(i, gcn.ScratchOffset)
			default:
				err = errors.New("unsupported: an argument of which the scratch wave offset is a part")
			}
		}
		if err != nil {
			return err
		}
	}
	if l.OffsetRegister = len(l.Scalars); merged {
		l.OffsetRegister = mergedOffsetRegister
	}
	const mostScalars, mostPixelInputs = 30, 16
	if inputs, _ := attrs.Func.Pair("InitialPSInputAddr"); len(l.Scalars) > mostScalars ||
		attrs.Conv == "amdgpu_ps" && len(l.Vectors[0]) > 1 && (inputs.Uint()&0xffff != 0xffff || len(l.Vectors[0]) > mostPixelInputs) {
		return errors.New("unsupported: a shader whose arguments are not simply in order")
	}
	return c.prepareResults()
}

// prepareResults knows that a shader returns integers in SGPRs, and floats in VGPRs.
func (c *gpuCall) prepareResults() error {
	var ok bool
	if c.returns, ok = c.program.Leaves(c.f.Result()); !ok || slices.ContainsFunc(c.returns, func(t *ir.Type) bool { return t != ir.I32 && t != ir.Float }) {
		return fmt.Errorf("unsupported: a shader's result of type %s", c.f.Result())
	}
	for _, t := range c.returns {
		if t == ir.I32 {
			c.launch.ScalarResults++
		} else {
			c.launch.VectorResults++
		}
	}
	return nil
}

func (c *gpuCall) compare(want *interp.Outcome, results []gcn.Result) (d *interp.Difference) {
	for i, b := range c.launch.Buffers {
		first, _ := want.CompareBuffer(i, b.Data)
		d = cmp.Or(d, first)
	}
	for item, r := range results {
		for i, t := range c.returns {
			if t == ir.Float {
				d, r.Vectors = cmp.Or(d, want.CompareResult(item, i, r.Vectors[0])), r.Vectors[1:]
				continue
			}
			if want.IsUniform(i) {
				d = cmp.Or(d, want.CompareResult(item, i, r.Scalars[0]))
			}
			r.Scalars = r.Scalars[1:]
		}
	}
	return d
}

// view leaves out what compare does: variables, and a scalar result on which the lanes disagree.
func (c *gpuCall) view(want *interp.Outcome) interp.View {
	return interp.View{NoGlobals: true, Hides: func(i int) bool { return c.returns[i] != ir.Float && !want.IsUniform(i) }}
}
