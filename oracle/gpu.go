package oracle

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/gcn"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// gpuLayout is what llc uses for amdgcn, whatever the module says.
var gpuLayout, _ = ir.ParseLayout("e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-" +
	"v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1")

// gpu judges llc's assembly by running it.
type gpu struct {
	arch    gcn.Arch
	shaders bool // the triple has no OS; otherwise it is amdhsa, for kernels
}

// gpuOf returns nil unless llc's options name a GPU and an ABI that the emulator knows.
func gpuOf(args []string) *gpu {
	options := map[string]string{}
	for i, arg := range args {
		name, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		options[name] = value
	}
	triple := append(strings.Split(options["mtriple"], "-"), "", "")
	arch, known := gcn.Lookup(options["mcpu"], options["mattr"])
	stops := slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "-stop-") || strings.Contains(arg, "-run-pass") })
	if !known || stops || triple[0] != "amdgcn" || !slices.Contains([]string{"", "unknown", "amdhsa"}, triple[2]) {
		return nil
	}
	return &gpu{arch, triple[2] != "amdhsa"}
}

// judge passes a case that is no dispatch: it has compiled, and that is all that can be asked.
func (g *gpu) judge(c *Case, assembly *gcn.Module) Verdict {
	f := c.Module.Func(c.Entry)
	if f == nil || f.IsDecl() || len(c.inputs) == 0 || c.inputs[0].Items == 0 {
		return Verdict{Kind: Pass}
	}
	source, header := c.Module.Fork(), c.Module.Header()
	header.Layout = gpuLayout
	source.SetHeader(header)
	k := &comparer{tool: "llc", source: interp.Load(source, interp.Every)}
	for _, input := range c.inputs {
		if k.verdict.Inputs++; g.try(k, c, input, assembly) {
			const longest = 16 << 10
			listing := ""
			for _, f := range c.Module.Funcs() {
				listing += assembly.Listing(f.Name())
			}
			k.verdict.Detail += "\n" + plainText(listing[:min(len(listing), longest)])
			break
		}
	}
	return k.conclude()
}

// try reports whether the assembly goes wrong on an input.
func (g *gpu) try(k *comparer, c *Case, input interp.Input, assembly *gcn.Module) bool {
	f := c.Module.Func(c.Entry)
	call := gpuCall{gpu: g, program: k.source, f: f, input: input}
	if err := call.prepare(); err != nil {
		k.skip(err.Error())
		return false
	}
	want := k.source.Run(f, call.input, interp.Options{Steps: c.stepLimit(f)})
	if !want.Finished() || want.Doubtful {
		k.skip("the source: " + cmp.Or(want.Why, "it reads uninitialised memory, or branches on a free choice"))
		return false
	}
	// One instruction of IR may take hundreds, as a 64-bit division does.
	call.launch.Steps = 500 * int(roomFor(want.Steps))
	results, err := assembly.Run(call.launch)
	var d *interp.Difference
	if fault, ok := errors.AsType[*gcn.Fault](err); ok {
		d = &interp.Difference{Kind: fault.Kind, Where: fault.Instruction, Want: "no fault", Got: fault.What}
	} else if err != nil {
		k.skip("the output: " + err.Error())
		return false
	}
	k.verdict.Compared++
	if d = cmp.Or(d, call.compare(want, results)); d != nil {
		k.report(c, f, input, d, want, nil)
	}
	return d != nil
}

// gpuCall passes one input to both the interpreter and the emulator.
type gpuCall struct {
	*gpu
	program *interp.Program
	f       *ir.Func
	input   interp.Input
	launch  gcn.Launch
	returns []*ir.Type
}

var shaderConventions = []string{"amdgpu_ps", "amdgpu_vs", "amdgpu_cs", "amdgpu_hs", "amdgpu_gs"}

func (c *gpuCall) prepare() error {
	c.launch = gcn.Launch{Function: c.f.Name(), Items: c.input.Items}
	for i, b := range c.input.Buffers {
		c.launch.Buffers = append(c.launch.Buffers, gcn.Buffer{Address: interp.BufferAddress(i) + uint64(b.Skew), Data: slices.Clone(b.Data)})
	}
	switch conv := c.f.CallAttrs().Conv; {
	case conv == "amdgpu_kernel" && !c.shaders:
		return c.prepareKernel()
	case slices.Contains(shaderConventions, conv) && c.shaders:
		return c.prepareShader()
	}
	return errors.New("the entry is not a kernel for amdhsa, or a shader for a triple with no OS")
}

// argument returns the bytes of a work-item's argument.
func (c *gpuCall) argument(i, item int) (data []byte, err error) {
	t := c.f.Params()[i].Type()
	size := gpuLayout.Bits(t.Scalar()) / 8
	if t.IsAggregate() || !slices.Contains([]int{8, 16, 32, 64}, gpuLayout.Bits(t.Scalar())) || c.f.CallAttrs().Param(i).Has("byref", "signext", "zeroext") {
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
			lanes = append(lanes, interp.Lane{Bits: uint64(ofWave(item / c.arch.WaveSize))})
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
	merged := c.arch.Generation >= 9 && (attrs.Conv == "amdgpu_hs" || attrs.Conv == "amdgpu_gs")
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
		attrs.Conv == "amdgpu_ps" && (inputs.Uint()&0xffff != 0xffff || len(l.Vectors[0]) > mostPixelInputs) {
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
		d = cmp.Or(d, want.CompareBuffer(i, b.Data))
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
