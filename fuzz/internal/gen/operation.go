package gen

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/intrinsic"
)

// kind says what the lanes of an operand or a result are.
type kind = byte

const (
	intKind   kind = 'i'
	floatKind kind = 'f'
	boolKind  kind = 'b'
	anyKind   kind = '*' // integers or floats, as the result is
)

// family is operations that can stand for each other.
type family struct {
	names  string // of instructions, and after an @ of a family in the table of intrinsics
	takes  string // a kind for each operand
	gives  kind
	weight int // of each member; more for those that have a second type
	apply  func(e *expression, op *operation, args []*ir.Value) *ir.Value

	members []*operation
}

// operation is an instruction, a comparison with one predicate, or an intrinsic.
type operation struct {
	*family
	name    string
	op      ir.Op          // OpInvalid for an intrinsic
	row     *intrinsic.Row // nil for an instruction
	pred    ir.Pred
	feature string // of an instruction that a program can do without
}

var families = []*family{
	{names: "add sub mul", takes: "ii", gives: intKind, weight: 2, apply: (*expression).plain},
	{names: "and or xor", takes: "ii", gives: intKind, weight: 1, apply: (*expression).plain},
	{names: "shl lshr ashr", takes: "ii", gives: intKind, weight: 2, apply: (*expression).shifted},
	{names: "@saturating-shift", takes: "ii", gives: intKind, weight: 1, apply: (*expression).shifted},
	{names: "udiv sdiv urem srem", takes: "ii", gives: intKind, weight: 2, apply: (*expression).divided},
	{names: "@min-max", takes: "ii", gives: intKind, weight: 1, apply: (*expression).plain},
	{names: "@saturating", takes: "ii", gives: intKind, weight: 1, apply: (*expression).plain},
	{names: "@funnel-shift", takes: "iii", gives: intKind, weight: 1, apply: (*expression).plain},
	{names: "@bit-order", takes: "i", gives: intKind, weight: 1, apply: (*expression).plain},
	{names: "@poison-switch", takes: "i", gives: intKind, weight: 1, apply: (*expression).withPoisonSwitch},
	{names: "@three-way", takes: "ii", gives: intKind, weight: 1, apply: (*expression).threeWay},
	{names: "eq ne ugt uge ult ule sgt sge slt sle", takes: "ii", gives: boolKind, weight: 1, apply: (*expression).compared},
	{names: "@overflow", takes: "ii", gives: boolKind, weight: 1, apply: (*expression).overflowed},

	{names: "fadd fsub fmul fdiv", takes: "ff", gives: floatKind, weight: 2, apply: (*expression).plain},
	{names: "frem", takes: "ff", gives: floatKind, weight: 1, apply: (*expression).plain},
	{names: "@float-min-max", takes: "ff", gives: floatKind, weight: 1, apply: (*expression).plain},
	{names: "@copysign", takes: "ff", gives: floatKind, weight: 1, apply: (*expression).signCopied},
	{names: "fneg @sign", takes: "f", gives: floatKind, weight: 2, apply: (*expression).plain},
	{names: "@rounding", takes: "f", gives: floatKind, weight: 1, apply: (*expression).plain},
	{names: "@multiply-add", takes: "fff", gives: floatKind, weight: 1, apply: (*expression).fused},
	{names: "@ldexp", takes: "fi", gives: floatKind, weight: 1, apply: (*expression).scaled},
	{names: "foeq fogt foge folt fole fone ford funo fueq fugt fuge fult fule fune", takes: "ff", gives: boolKind, weight: 1, apply: (*expression).compared},
	{names: "@class", takes: "f", gives: boolKind, weight: 2, apply: (*expression).classified},

	{names: "zext sext", takes: "i", gives: intKind, weight: 4, apply: (*expression).resized},
	{names: "trunc", takes: "i", gives: intKind, weight: 4, apply: (*expression).resized},
	{names: "fpext", takes: "f", gives: floatKind, weight: 2, apply: (*expression).resized},
	{names: "fptrunc", takes: "f", gives: floatKind, weight: 2, apply: (*expression).resized},
	{names: "sitofp uitofp", takes: "i", gives: floatKind, weight: 4, apply: (*expression).toFloat},
	{names: "fptosi fptoui @float-to-int", takes: "f", gives: intKind, weight: 3, apply: (*expression).toInt},
	{names: "bits", takes: "f", gives: intKind, weight: 1, apply: (*expression).reinterpreted},
	{names: "frombits", takes: "i", gives: floatKind, weight: 1, apply: (*expression).reinterpreted},

	{names: "select", takes: "b**", gives: anyKind, weight: 3, apply: (*expression).selected},
	{names: "freeze", takes: "*", gives: anyKind, weight: 1, apply: (*expression).plain},

	// These leave a scalar as it is.
	{names: "permute", takes: "*", gives: anyKind, weight: 1, apply: (*expression).shuffled},
	{names: "blend", takes: "**", gives: anyKind, weight: 1, apply: (*expression).shuffled},
	{names: "lane", takes: "*", gives: anyKind, weight: 1, apply: (*expression).extracted},
	{names: "@reduction", takes: "i", gives: intKind, weight: 1, apply: (*expression).reduced},
	{names: "@float-reduction", takes: "f", gives: floatKind, weight: 1, apply: (*expression).reduced},
}

const reductionPrefix = "vector.reduce."

// spellings gives the instruction for each name that is not LLVM's own.
var spellings = map[string]ir.Op{
	"bits": ir.OpBitCast, "frombits": ir.OpBitCast, "permute": ir.OpShuffleVector, "blend": ir.OpShuffleVector, "lane": ir.OpExtractElement,
}

// exactFRemSince is the release from which AMDGPU's lowering of frem is exact.
const exactFRemSince = 22

// optionalOps are the instructions that no glue needs.
var optionalOps = []ir.Op{ir.OpSDiv, ir.OpUDiv, ir.OpSRem, ir.OpFDiv, ir.OpFRem, ir.OpFNeg, ir.OpFPToSI, ir.OpFPToUI, ir.OpFreeze}

// operations holds each operation by name, and weighted each as often as it is likely.
var operations, weighted = listOperations()

func listOperations() (byName map[string]*operation, weighted []*operation) {
	byName = map[string]*operation{}
	for _, f := range families {
		for name := range strings.FieldsSeq(f.names) {
			family, isIntrinsic := strings.CutPrefix(name, "@")
			if !isIntrinsic {
				f.members = append(f.members, instructionNamed(f, name))
				continue
			}
			for _, row := range rowsOf(family) {
				f.members = append(f.members, &operation{family: f, name: row.Name, row: row})
			}
		}
		for _, op := range f.members {
			byName[op.termName()] = op
			weighted = append(weighted, slices.Repeat([]*operation{op}, f.weight)...)
		}
	}
	return byName, weighted
}

func instructionNamed(f *family, name string) *operation {
	op := &operation{family: f, name: name, op: max(ir.OpNamed(name), spellings[name])}
	if pred, ok := ir.PredNamed(ir.OpICmp, name); ok {
		op.op, op.pred = ir.OpICmp, pred
	} else if pred, ok := ir.PredNamed(ir.OpFCmp, name[1:]); ok && name[0] == 'f' {
		op.op, op.pred = ir.OpFCmp, pred
	} else if slices.Contains(optionalOps, op.op) {
		op.feature = name
	}
	return op
}

// termName tells llvm.trunc from the instruction.
func (op *operation) termName() string {
	if op.row != nil && ir.OpNamed(op.name) != ir.OpInvalid {
		return "llvm." + op.name
	}
	return op.name
}

// rowsOf returns a family of the table of intrinsics. The names are our own, so a mistake panics.
func rowsOf(family string) (rows []*intrinsic.Row) {
	for row := range intrinsic.All() {
		if row.Family == family {
			rows = append(rows, row)
		}
	}
	if rows == nil {
		panic("gen: no intrinsic is of the family " + family)
	}
	return rows
}

// familiesOf returns the named operations with all their siblings.
func familiesOf(names string) (list []*operation) {
	for name := range strings.FieldsSeq(names) {
		list = append(list, operations[name].members...)
	}
	return list
}

func (op *operation) needsFloats() bool {
	return op.gives == floatKind || strings.IndexByte(op.takes, floatKind) >= 0
}

func (op *operation) needsVectors() bool {
	return op.op == ir.OpShuffleVector || op.op == ir.OpExtractElement || strings.HasPrefix(op.name, reductionPrefix)
}

// hasIntrinsic reports whether the target has an intrinsic, and the program may call it.
func (g *generator) hasIntrinsic(row *intrinsic.Row) bool {
	c := &g.config
	compiled := c.Arch == "" || c.Dialect >= row.CompiledSince
	exact := c.GPU == 0 || c.Dialect >= row.GPUSince
	return c.Dialect >= row.Since && compiled && exact && (!row.Rare || !c.Basic) && g.mayCall(row.Name)
}

func (g *generator) has(op *operation) bool {
	if op.row != nil {
		return g.hasIntrinsic(op.row)
	}
	inexact := op.op == ir.OpFRem && g.config.GPU != 0 && g.config.Dialect < exactFRemSince
	return !inexact && !g.avoids(op.feature)
}
