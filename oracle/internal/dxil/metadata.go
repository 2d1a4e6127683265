package dxil

import (
	"fmt"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// model is a shader model, such as 62 for 6.2.
type model uint64

// shader is what the metadata declares.
type shader struct {
	stage     string // such as "cs"; empty if the metadata does not say
	model     model
	ranges    [numClasses]map[uint64]resource // by ID
	flags     uint64
	flagsAt   ir.Pos
	hasFlags  bool // there is one entry point, which declares them
	isLibrary bool
}

// since reports whether the shader model is at least m. An unknown one may be.
func (s *shader) since(m model) bool { return s.stage == "" || s.model >= m }

func (s *shader) profile() string { return fmt.Sprintf("%s_%d_%d", s.stage, s.model/10, s.model%10) }

// The classes of resources.
const (
	srv = iota
	uav
	cbuffer
	sampler
	numClasses
)

// The kinds of buffers.
const (
	typedBuffer      = 10
	rawBuffer        = 11
	structuredBuffer = 12
	constantBuffer   = 13
)

// resource is a range of registers.
type resource struct{ class, kind, first, count uint64 }

func number(list ir.Metas, i int) (uint64, bool) {
	if i >= len(list) || list[i].Const() == nil || !list[i].Const().IsUint() {
		return 0, false
	}
	return list[i].Const().Uint(), true
}

func (c *checker) fields(list ir.Metas, i int) ir.Metas {
	if i >= len(list) || c.module.Node(list[i]) == nil {
		return nil
	}
	return c.module.Node(list[i]).Fields()
}

// named returns the nodes of named metadata, and makes it the current place.
func (c *checker) named(name string) ir.Metas {
	c.pos = 0
	for _, named := range c.module.Header().Named {
		if named.Name == name {
			c.pos = named.Pos
			return named.Nodes
		}
	}
	return nil
}

func (c *checker) required(name string) ir.Metas {
	nodes := c.named(name)
	if len(nodes) == 0 {
		c.report(missingMetadata, name)
	}
	return nodes
}

func (c *checker) metadata() {
	c.pos = 0
	if triple := c.module.Header().Triple; triple != Triple {
		c.report(wrongTriple, triple)
	}
	c.required("dx.version")
	if nodes := c.required("dx.shaderModel"); len(nodes) > 0 {
		fields := c.fields(nodes, 0)
		major, hasMajor := number(fields, 1)
		minor, hasMinor := number(fields, 2)
		if !hasMajor || !hasMinor || fields[0].Kind() != ir.MetaString {
			c.report(malformed, "dx.shaderModel")
		} else {
			c.stage, c.model = fields[0].Text(), model(10*major+min(minor, 9))
			c.isLibrary = c.stage == "lib"
		}
	}
	c.resources()
	entries := c.required("dx.entryPoints")
	for i := range entries {
		c.entryPoint(c.fields(entries, i))
	}
	c.hasFlags = c.hasFlags && len(entries) == 1 && !c.isLibrary
}

// resources reads a list of ranges for each class.
func (c *checker) resources() {
	const idAt, firstAt, countAt, kindAt = 0, 4, 5, 6
	lists := c.fields(c.named("dx.resources"), 0)
	for class := range c.ranges {
		c.ranges[class] = map[uint64]resource{}
		records := c.fields(lists, class)
		for i := range records {
			record := c.fields(records, i)
			if slices.ContainsFunc([]int{idAt, firstAt, countAt, kindAt}, func(at int) bool { _, ok := number(record, at); return !ok }) {
				c.report(malformed, "dx.resources")
				continue
			}
			value := func(at int) uint64 { return record[at].Const().Uint() }
			r := resource{class: uint64(class), first: value(firstAt), count: value(countAt)}
			if class <= uav { // the others have a size or a mode there
				r.kind = value(kindAt)
			}
			if c.ranges[class][value(idAt)] = r; r.kind == rawBuffer || r.kind == structuredBuffer {
				c.used |= flagRawBuffers
			}
		}
	}
}

// entryPoint reads a function, its name, signatures and resources, and pairs of a tag and a value.
func (c *checker) entryPoint(fields ir.Metas) {
	const propertiesAt, flagsTag, threadsTag = 4, 0, 4
	properties := c.fields(fields, propertiesAt)
	if len(fields) != propertiesAt+1 || len(properties)%2 != 0 ||
		!c.isLibrary && (fields[0].Const() == nil || c.module.Func(fields[0].Const().Name()) == nil) {
		c.report(malformed, "dx.entryPoints")
		return
	}
	c.hasFlags, c.flagsAt = true, c.pos
	var threads ir.Metas
	for pair := range slices.Chunk(properties, 2) {
		switch tag, ok := number(pair, 0); {
		case !ok:
			c.report(malformed, "dx.entryPoints")
		case tag == flagsTag:
			c.flags, _ = number(pair, 1)
		case tag == threadsTag:
			threads = c.fields(pair, 1)
		}
	}
	if c.stage == "cs" {
		c.threadGroup(threads)
	}
}

func (c *checker) threadGroup(sizes ir.Metas) {
	const mostThreads = 1024
	total := uint64(1)
	for axis, most := range []uint64{mostThreads, mostThreads, 64} {
		size, _ := number(sizes, axis)
		if size < 1 || size > most {
			c.report(groupAxis, 'X'+axis, size, most)
			return
		}
		total *= size
	}
	if total > mostThreads {
		c.report(groupSize, total, mostThreads)
	}
}

// The shader flags that follow from what this package understands.
const (
	flagDoubles          = 1 << 2
	flagRawBuffers       = 1 << 4
	flagLowPrecision     = 1 << 5
	flagDoubleExtensions = 1 << 6 // division, fused multiply-add, and conversion to and from integers
	flagInt64            = 1 << 20

	derivedFlags = flagDoubles | flagRawBuffers | flagLowPrecision | flagDoubleExtensions | flagInt64
)

var (
	typeFlags        = map[*ir.Type]uint64{ir.Double: flagDoubles, ir.Half: flagLowPrecision, ir.I16: flagLowPrecision, ir.I64: flagInt64}
	doubleExtensions = []ir.Op{ir.OpFDiv, ir.OpUIToFP, ir.OpSIToFP, ir.OpFPToUI, ir.OpFPToSI}
)

// noteFlags looks at an instruction's result and operands, not at what they point to or hold.
func (c *checker) noteFlags(v *ir.Value) {
	flags := typeFlags[v.Type().Scalar()]
	for _, arg := range v.Args() {
		flags |= typeFlags[arg.Type().Scalar()]
	}
	if opcode, _ := opcodeOf(v); flags&flagDoubles != 0 && (slices.Contains(doubleExtensions, v.Op()) || opcode == opFma) {
		flags |= flagDoubleExtensions
	}
	c.used |= flags
}

func (c *checker) shaderFlags() {
	if actual := c.flags&^derivedFlags | c.used; c.hasFlags && actual != c.flags {
		c.pos = c.flagsAt
		c.report(wrongFlags, c.flags, actual)
	}
}
