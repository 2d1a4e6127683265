package gen

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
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
	names  string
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
	op      ir.Op // OpInvalid for an intrinsic
	pred    ir.Pred
	feature string // of an instruction that a program can do without
	limits
}

var families = []*family{
	{names: "add sub mul", takes: "ii", gives: intKind, weight: 2, apply: (*expression).plain},
	{names: "and or xor", takes: "ii", gives: intKind, weight: 1, apply: (*expression).plain},
	{names: "shl lshr ashr", takes: "ii", gives: intKind, weight: 2, apply: (*expression).shifted},
	{names: "sshl.sat ushl.sat", takes: "ii", gives: intKind, weight: 1, apply: (*expression).shifted},
	{names: "udiv sdiv urem srem", takes: "ii", gives: intKind, weight: 2, apply: (*expression).divided},
	{names: "smin smax umin umax", takes: "ii", gives: intKind, weight: 1, apply: (*expression).plain},
	{names: "sadd.sat uadd.sat ssub.sat usub.sat", takes: "ii", gives: intKind, weight: 1, apply: (*expression).plain},
	{names: "fshl fshr", takes: "iii", gives: intKind, weight: 1, apply: (*expression).plain},
	{names: "ctpop bitreverse bswap", takes: "i", gives: intKind, weight: 1, apply: (*expression).plain},
	{names: "abs ctlz cttz", takes: "i", gives: intKind, weight: 1, apply: (*expression).withPoisonSwitch},
	{names: "scmp ucmp", takes: "ii", gives: intKind, weight: 1, apply: (*expression).threeWay},
	{names: "eq ne ugt uge ult ule sgt sge slt sle", takes: "ii", gives: boolKind, weight: 1, apply: (*expression).compared},
	{
		names: "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow",
		takes: "ii", gives: boolKind, weight: 1, apply: (*expression).overflowed,
	},

	{names: "fadd fsub fmul fdiv", takes: "ff", gives: floatKind, weight: 2, apply: (*expression).plain},
	{names: "frem", takes: "ff", gives: floatKind, weight: 1, apply: (*expression).plain},
	{names: "minnum maxnum minimum maximum minimumnum maximumnum", takes: "ff", gives: floatKind, weight: 1, apply: (*expression).plain},
	{names: "copysign", takes: "ff", gives: floatKind, weight: 1, apply: (*expression).signCopied},
	{names: "fneg fabs canonicalize", takes: "f", gives: floatKind, weight: 2, apply: (*expression).plain},
	{names: "sqrt floor ceil llvm.trunc rint nearbyint round roundeven", takes: "f", gives: floatKind, weight: 1, apply: (*expression).plain},
	{names: "fma fmuladd", takes: "fff", gives: floatKind, weight: 1, apply: (*expression).fused},
	{names: "ldexp", takes: "fi", gives: floatKind, weight: 1, apply: (*expression).scaled},
	{names: "foeq fogt foge folt fole fone ford funo fueq fugt fuge fult fule fune", takes: "ff", gives: boolKind, weight: 1, apply: (*expression).compared},
	{names: "is.fpclass", takes: "f", gives: boolKind, weight: 2, apply: (*expression).classified},

	{names: "zext sext", takes: "i", gives: intKind, weight: 4, apply: (*expression).resized},
	{names: "trunc", takes: "i", gives: intKind, weight: 4, apply: (*expression).resized},
	{names: "fpext", takes: "f", gives: floatKind, weight: 2, apply: (*expression).resized},
	{names: "fptrunc", takes: "f", gives: floatKind, weight: 2, apply: (*expression).resized},
	{names: "sitofp uitofp", takes: "i", gives: floatKind, weight: 4, apply: (*expression).toFloat},
	{names: "fptosi fptoui fptosi.sat fptoui.sat", takes: "f", gives: intKind, weight: 3, apply: (*expression).toInt},
	{names: "bits", takes: "f", gives: intKind, weight: 1, apply: (*expression).reinterpreted},
	{names: "frombits", takes: "i", gives: floatKind, weight: 1, apply: (*expression).reinterpreted},

	{names: "select", takes: "b**", gives: anyKind, weight: 3, apply: (*expression).selected},
	{names: "freeze", takes: "*", gives: anyKind, weight: 1, apply: (*expression).plain},

	// These leave a scalar as it is.
	{names: "permute", takes: "*", gives: anyKind, weight: 1, apply: (*expression).shuffled},
	{names: "blend", takes: "**", gives: anyKind, weight: 1, apply: (*expression).shuffled},
	{names: "lane", takes: "*", gives: anyKind, weight: 1, apply: (*expression).extracted},
	{names: reductions("add mul and or xor smin smax umin umax"), takes: "i", gives: intKind, weight: 1, apply: (*expression).reduced},
	{names: reductions("fadd fmul fmin fmax fminimum fmaximum"), takes: "f", gives: floatKind, weight: 1, apply: (*expression).reduced},
}

const reductionPrefix = "vector.reduce."

func reductions(steps string) string {
	return reductionPrefix + strings.ReplaceAll(steps, " ", " "+reductionPrefix)
}

// spellings gives the instruction for each name that is not LLVM's own.
var spellings = map[string]ir.Op{
	"bits": ir.OpBitCast, "frombits": ir.OpBitCast, "permute": ir.OpShuffleVector, "blend": ir.OpShuffleVector, "lane": ir.OpExtractElement,
}

// limits says which targets have an operation.
type limits struct {
	since ir.Dialect
	// Before these releases, backends could not select it, or AMDGPU's lowering was known not to be exact.
	compiledSince, gpuSince ir.Dialect
	rare                    bool // a basic target lacks it
}

var operationLimits = map[string]limits{
	"sqrt": {gpuSince: 18}, "frem": {gpuSince: 22}, "roundeven": {gpuSince: 17},
	"minimum": {compiledSince: 19}, "maximum": {compiledSince: 19}, "minimumnum": {since: 21, rare: true}, "maximumnum": {since: 21, rare: true},
	"scmp": {since: 19}, "ucmp": {since: 19},
	"is.fpclass": {since: 16, rare: true}, "ldexp": {since: 17, rare: true}, "canonicalize": {compiledSince: 22, rare: true},
	"vector.reduce.fminimum": {since: 17, compiledSince: 19}, "vector.reduce.fmaximum": {since: 17, compiledSince: 19},
}

// optionalOps are the instructions that no glue needs.
var optionalOps = []ir.Op{ir.OpSDiv, ir.OpUDiv, ir.OpSRem, ir.OpFDiv, ir.OpFRem, ir.OpFNeg, ir.OpFPToSI, ir.OpFPToUI, ir.OpFreeze}

// operations holds each operation by name, and weighted each as often as it is likely.
var operations, weighted = listOperations()

func listOperations() (byName map[string]*operation, weighted []*operation) {
	byName = map[string]*operation{}
	for _, f := range families {
		for name := range strings.FieldsSeq(f.names) {
			op := &operation{family: f, name: strings.TrimPrefix(name, "llvm."), op: max(ir.OpNamed(name), spellings[name]), limits: operationLimits[name]}
			if pred, ok := ir.PredNamed(ir.OpICmp, name); ok {
				op.op, op.pred = ir.OpICmp, pred
			} else if pred, ok := ir.PredNamed(ir.OpFCmp, name[1:]); ok && name[0] == 'f' {
				op.op, op.pred = ir.OpFCmp, pred
			} else if slices.Contains(optionalOps, op.op) {
				op.feature = name
			}
			byName[name], f.members = op, append(f.members, op)
			weighted = append(weighted, slices.Repeat([]*operation{op}, f.weight)...)
		}
	}
	return byName, weighted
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

func (g *generator) within(l limits) bool {
	c := &g.config
	return c.Dialect >= l.since && (c.Arch == "" || c.Dialect >= l.compiledSince) && (c.GPU == 0 || c.Dialect >= l.gpuSince) && (!l.rare || !c.Basic)
}

func (g *generator) has(op *operation) bool {
	return g.within(op.limits) && !g.avoids(op.feature) && (op.op != ir.OpInvalid || g.mayCall(op.name))
}
