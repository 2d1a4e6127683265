package intrinsic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// group is rows that differ only in their names. signature.go explains the
// signatures. The generator draws from a family in the order of this file.
type group struct {
	prefix, names string
	signature     string
	row           Row
}

func define(names, signature string, row Row) group { return group{"", names, signature, row} }

// arithmetic defines rows that are pure and lanewise.
func arithmetic(names, signature string, row Row) group {
	row.Pure, row.Lanewise = true, true
	return define(names, signature, row)
}

func under(prefix string, groups ...group) []group {
	for i := range groups {
		groups[i].prefix = prefix
	}
	return groups
}

func experimentalBefore(release ir.Dialect) []spelling {
	return []spelling{{before: release, prefix: "experimental."}}
}

// signatureBefore is a spelling that later releases upgrade as they read it.
func signatureBefore(release ir.Dialect, signatures ...string) (older []spelling) {
	for _, signature := range signatures {
		older = append(older, spelling{before: release, signature: signature})
	}
	return older
}

var integers = []group{
	arithmetic("sshl.sat ushl.sat", "I I I", Row{Family: "saturating-shift", Guarded: true}),
	arithmetic("smin smax umin umax", "I I I", Row{Family: "min-max"}),
	arithmetic("sadd.sat uadd.sat ssub.sat usub.sat", "I I I", Row{Family: "saturating"}),
	arithmetic("fshl fshr", "I I I I", Row{Family: "funnel-shift"}),
	arithmetic("ctpop bitreverse", "I I", Row{Family: "bit-order"}),
	arithmetic("bswap", "I I", Row{Family: "bit-order", Guarded: true, rule: evenBytes}),
	arithmetic("abs", "I I #i1", Row{Family: "poison-switch"}),
	arithmetic("ctlz cttz", "I I #i1", Row{Family: "poison-switch", older: signatureBefore(12, "I I")}),
	arithmetic("scmp ucmp", "I J J", Row{Since: 19, Family: "three-way", rule: holdsThreeValues}),
	arithmetic("sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow",
		"{I,bool(I)} I I", Row{Family: "overflow"}),
	arithmetic("clmul", "I I I", Row{Since: 22}),

	arithmetic("smul.fix smul.fix.sat", "I I I #i32", Row{Family: "fixed-point", Rare: true, rule: scaleLeaves(1)}),
	arithmetic("umul.fix umul.fix.sat", "I I I #i32", Row{Family: "fixed-point", Rare: true, rule: scaleLeaves(0)}),
	define("sdiv.fix sdiv.fix.sat", "I I I #i32", Row{Lanewise: true, rule: scaleLeaves(1)}),
	define("udiv.fix udiv.fix.sat", "I I I #i32", Row{Lanewise: true, rule: scaleLeaves(0)}),
}

var floats = []group{
	arithmetic("minnum maxnum", "F F F", Row{Family: "float-min-max"}),
	arithmetic("minimum maximum", "F F F", Row{Family: "float-min-max", CompiledSince: 19}),
	arithmetic("minimumnum maximumnum", "F F F", Row{Since: 21, Family: "float-min-max", Rare: true}),
	arithmetic("copysign", "F F F", Row{Family: "copysign"}),
	arithmetic("fabs", "F F", Row{Family: "sign"}),
	arithmetic("canonicalize", "F F", Row{Family: "sign", Rare: true, CompiledSince: 22}),
	arithmetic("sqrt", "F F", Row{Family: "rounding", GPUSince: 18}),
	arithmetic("floor ceil trunc rint nearbyint round", "F F", Row{Family: "rounding"}),
	arithmetic("roundeven", "F F", Row{Family: "rounding", GPUSince: 17}),
	arithmetic("fma fmuladd", "F F F F", Row{Family: "multiply-add", Guarded: true}),
	arithmetic("ldexp", "F F I", Row{Since: 17, Family: "ldexp", Rare: true}),
	arithmetic("is.fpclass", "bool(F) F #i32", Row{Since: 16, Family: "class", Rare: true}),
	arithmetic("fptosi.sat fptoui.sat", "I F", Row{Family: "float-to-int", Guarded: true}),

	arithmetic("sin cos exp exp2 log log2 log10", "F F", Row{Family: "library", Rare: true}),
	arithmetic("pow", "F F F", Row{Family: "library", Rare: true}),
	arithmetic("exp10", "F F", Row{Since: 18}),
	arithmetic("tan asin acos atan sinh cosh tanh", "F F", Row{Since: 19}),
	arithmetic("atan2", "F F F", Row{Since: 20}),
	define("powi", "F F I", Row{Pure: true, older: signatureBefore(13, "F F i32")}),
	arithmetic("sincos", "{F,F} F", Row{Since: 20}),
	arithmetic("sincospi modf", "{F,F} F", Row{Since: 21}),
	arithmetic("frexp", "{F,I} F", Row{Since: 17}),
	arithmetic("lround llround lrint llrint", "I F", Row{}),
	arithmetic("fptrunc.round", "F G rounding", Row{Since: 15}),
	arithmetic("arithmetic.fence", "F F", Row{Since: 13}),
	define("convert.to.fp16", "i16 F", Row{Pure: true}),
	define("convert.from.fp16", "F i16", Row{Pure: true}),
}

var vectors = slices.Concat(
	under("vector.reduce.",
		define("add mul and or xor smin smax umin umax", "lane(I) I", Row{Pure: true, Family: "reduction", older: experimentalBefore(12)}),
		define("fadd fmul", "lane(F) lane(F) F", Row{Pure: true, Family: "float-reduction"}),
		define("fmin fmax", "lane(F) F", Row{Pure: true, Family: "float-reduction", older: experimentalBefore(12)}),
		define("fminimum fmaximum", "lane(F) F", Row{Since: 17, Pure: true, Family: "float-reduction", CompiledSince: 19}),
	),
	interleavings(),
	[]group{
		define("vscale", "N", Row{Pure: true}),
		define("stepvector", "V", Row{Since: 13, Pure: true, older: experimentalBefore(20), rule: givesIntVector}),
		define("vector.reverse", "V V", Row{Since: 13, Pure: true, older: experimentalBefore(19)}),
		define("vector.extract", "V W #i64", Row{Pure: true, older: experimentalBefore(15), rule: extractsPart}),
		define("vector.insert", "V V W #i64", Row{Pure: true, older: experimentalBefore(15), rule: insertsPart}),
		define("vector.splice", "V V V #i32", Row{Since: 13, Pure: true, older: experimentalBefore(19)}),
		define("vector.splice.left vector.splice.right", "V V V #i32", Row{Since: 22, Pure: true}),
		define("vector.partial.reduce.add", "V V W", Row{Since: 19, Pure: true, older: experimentalBefore(22), rule: reducesPartly}),
		define("vector.partial.reduce.fadd", "F F G", Row{Since: 22, Pure: true, rule: reducesPartly}),
		define("get.active.lane.mask", "V N N", Row{Pure: true, rule: givesMask}),
		define("loop.dependence.war.mask loop.dependence.raw.mask", "V ptr ptr #i64", Row{Since: 22}),
	},
	under("experimental.",
		define("cttz.elts", "I V #i1", Row{Since: 18, Pure: true}),
		define("get.vector.length", "i32 I #i32 #i1", Row{Since: 17}),
		define("vector.compress", "V V mask(V) V", Row{Since: 19}),
		define("vector.extract.last.active", "lane(V) V mask(V) lane(V)", Row{Since: 20, Pure: true}),
		define("vector.match", "mask(V) V W mask(V)", Row{Since: 20, Pure: true}),
		define("vector.histogram.add", "void V I mask(V)", Row{Since: 19}),
		define("vector.histogram.uadd.sat vector.histogram.umax vector.histogram.umin", "void V I mask(V)", Row{Since: 21}),
	),
	under("matrix.",
		define("transpose", "V V #i32 #i32", Row{Pure: true, rule: transposes}),
		define("multiply", "V W X #i32 #i32 #i32", Row{Pure: true, rule: multiplies}),
		define("column.major.load", "V ptr N #i1 #i32 #i32", Row{rule: loadsMatrix, older: signatureBefore(14, "V ptr i64 #i1 #i32 #i32")}),
		define("column.major.store", "void V ptr N #i1 #i32 #i32", Row{rule: storesMatrix, older: signatureBefore(14, "void V ptr i64 #i1 #i32 #i32")}),
	),
)

// interleavings are vector.interleaveN and vector.deinterleaveN, for N from 2 to 8.
func interleavings() (groups []group) {
	for n := 2; n <= 8; n++ {
		row, parts := Row{Since: 21, Pure: true}, slices.Repeat([]string{fmt.Sprintf("part%d(V)", n)}, n)
		if n == 2 {
			row.Since, row.older = 17, experimentalBefore(19)
		}
		groups = append(groups,
			define(fmt.Sprint("vector.interleave", n), "V "+strings.Join(parts, " "), row),
			define(fmt.Sprint("vector.deinterleave", n), "{"+strings.Join(parts, ",")+"} V", row))
	}
	return groups
}

// predicated operations take a mask and a count of lanes after their own operands.
var predicated = slices.Concat(
	under("vp.",
		define("add sub mul sdiv udiv srem urem shl lshr ashr and or xor", "V V V mask(V) i32", Row{}),
		define("fadd fsub fmul fdiv frem", "V V V mask(V) i32", Row{Since: 13}),
		define("smin smax umin umax copysign minnum maxnum", "V V V mask(V) i32", Row{Since: 16}),
		define("minimum maximum sadd.sat uadd.sat ssub.sat usub.sat", "V V V mask(V) i32", Row{Since: 19}),
		define("fneg", "V V mask(V) i32", Row{Since: 15}),
		define("fabs sqrt ceil floor rint nearbyint round roundeven roundtozero bitreverse bswap ctpop", "V V mask(V) i32", Row{Since: 16}),
		define("abs ctlz cttz", "V V #i1 mask(V) i32", Row{Since: 17}),
		define("fma", "V V V V mask(V) i32", Row{Since: 15}),
		define("fmuladd fshl fshr", "V V V V mask(V) i32", Row{Since: 16}),
		define("trunc", "I J mask(I) i32", Row{Since: 15, Lanewise: true, rule: narrows}),
		define("zext sext", "I J mask(I) i32", Row{Since: 15, Lanewise: true, rule: widens}),
		define("fptrunc", "F G mask(F) i32", Row{Since: 15, Lanewise: true, rule: narrows}),
		define("fpext", "F G mask(F) i32", Row{Since: 15, Lanewise: true, rule: widens}),
		define("fptoui fptosi", "I F mask(I) i32", Row{Since: 15, Lanewise: true}),
		define("lrint llrint", "I F mask(I) i32", Row{Since: 19, Lanewise: true}),
		define("uitofp sitofp", "F I mask(F) i32", Row{Since: 15, Lanewise: true}),
		define("ptrtoint", "I R mask(I) i32", Row{Since: 15, Lanewise: true}),
		define("inttoptr", "R I mask(R) i32", Row{Since: 15, Lanewise: true}),
		define("icmp fcmp", "mask(V) V V predicate mask(V) i32", Row{Since: 15}),
		define("is.fpclass", "mask(V) V #i32 mask(V) i32", Row{Since: 18}),
		define("select merge", "V mask(V) V V i32", Row{Since: 14}),
		define("cttz.elts", "I V #i1 mask(V) i32", Row{Since: 19}),
		define("load", "V P mask(V) i32", Row{Since: 14}),
		define("load.ff", "{V,i32} P mask(V) i32", Row{Since: 22}),
		define("store", "void V P mask(V) i32", Row{Since: 14}),
		define("gather", "V R mask(V) i32", Row{Since: 14, Lanewise: true}),
		define("scatter", "void V R mask(V) i32", Row{Since: 14, Lanewise: true}),
	),
	under("vp.reduce.",
		define("add mul and or xor smin smax umin umax fadd fmul fmin fmax", "lane(V) lane(V) V mask(V) i32", Row{Since: 14}),
		define("fminimum fmaximum", "lane(V) lane(V) V mask(V) i32", Row{Since: 19}),
	),
	under("experimental.vp.",
		define("splice", "V V V #i32 mask(V) i32 i32", Row{Since: 14}),
		define("reverse", "V V mask(V) i32", Row{Since: 18}),
		define("strided.load", "V P I mask(V) i32", Row{Since: 15}),
		define("strided.store", "void V P I mask(V) i32", Row{Since: 15}),
	),
)

// constrained operations state the rounding mode, if it matters, and whether exceptions do.
var constrained = under("experimental.constrained.",
	define("fadd fsub fmul fdiv frem pow", "F F F rounding exceptions", Row{}),
	define("atan2", "F F F rounding exceptions", Row{Since: 20}),
	define("fma fmuladd", "F F F F rounding exceptions", Row{}),
	define("sqrt sin cos exp exp2 log log2 log10 rint nearbyint", "F F rounding exceptions", Row{}),
	define("tan asin acos atan sinh cosh tanh", "F F rounding exceptions", Row{Since: 19}),
	define("powi", "F F i32 rounding exceptions", Row{}),
	define("ldexp", "F F I rounding exceptions", Row{Since: 17}),
	define("minnum maxnum minimum maximum", "F F F exceptions", Row{}),
	define("ceil floor round roundeven trunc", "F F exceptions", Row{}),
	define("fptoui fptosi lround llround", "I F exceptions", Row{Lanewise: true}),
	define("lrint llrint", "I F rounding exceptions", Row{Lanewise: true}),
	define("uitofp sitofp", "F I rounding exceptions", Row{Lanewise: true}),
	define("fptrunc", "F G rounding exceptions", Row{Lanewise: true, rule: narrows}),
	define("fpext", "F G exceptions", Row{Lanewise: true, rule: widens}),
	define("fcmp fcmps", "bool(F) F F predicate exceptions", Row{}),
)

var memory = []group{
	define("memcpy memmove", "void P Q N #i1", Row{older: signatureBefore(12, "void P Q N i32 i1")}),
	define("memset", "void P i8 N #i1", Row{older: signatureBefore(12, "void P i8 N i32 i1")}),
	define("memcpy.inline", "void P Q N #i1", Row{older: signatureBefore(19, "void P Q #N #i1")}),
	define("memset.inline", "void P i8 N #i1", Row{Since: 15, older: signatureBefore(19, "void P i8 #N #i1")}),
	define("memcpy.element.unordered.atomic memmove.element.unordered.atomic", "void P Q N #i32", Row{}),
	define("memset.element.unordered.atomic", "void P i8 N #i32", Row{}),
	define("experimental.memset.pattern", "void P T N #i1", Row{Since: 20}),

	define("masked.load", "V P mask(V) V", Row{older: signatureBefore(22, "V P #i32 mask(V) V")}),
	define("masked.store", "void V P mask(V)", Row{older: signatureBefore(22, "void V P #i32 mask(V)")}),
	define("masked.gather", "V R mask(V) V", Row{Lanewise: true, older: signatureBefore(22, "V R #i32 mask(V) V")}),
	define("masked.scatter", "void V R mask(V)", Row{Lanewise: true, older: signatureBefore(22, "void V R #i32 mask(V)")}),
	define("masked.expandload", "V ptr mask(V) V", Row{}),
	define("masked.compressstore", "void V ptr mask(V)", Row{}),

	define("lifetime.start lifetime.end", "void P", Row{older: signatureBefore(22, "void #i64 P")}),
	define("launder.invariant.group strip.invariant.group", "P P", Row{}),
	define("threadlocal.address", "P P", Row{Since: 16}),
	define("load.relative", "ptr ptr N", Row{}),
	define("stacksave", "P", Row{older: signatureBefore(18, "ptr")}),
	define("stackrestore", "void P", Row{older: signatureBefore(18, "void ptr")}),
	arithmetic("ptrmask", "R R I", Row{}),
	define("objectsize", "N P #i1 #i1 #i1", Row{older: signatureBefore(12, "N P i1", "N P i1 i1")}),
	define("prefetch", "void P #i32 #i32 #i32", Row{older: signatureBefore(12, "void P i32 i32")}),
}

var hints = []group{
	define("assume", "void i1", Row{}),
	define("expect", "I I I", Row{}),
	define("expect.with.probability", "I I I #double", Row{}),
	define("ssa.copy", "T T", Row{}),
	define("is.constant", "i1 T", Row{}),
	define("trap debugtrap donothing sideeffect", "void", Row{}),
	define("ubsantrap", "void #i8", Row{}),
	define("fake.use", "void ...", Row{Since: 20}),
	define("pseudoprobe", "void i64 i64 i32 i64", Row{}),
	define("experimental.noalias.scope.decl", "void metadata", Row{}),
	define("var.annotation", "void P Q Q i32 Q", Row{older: slices.Concat(
		signatureBefore(12, "void ptr ptr ptr i32"), signatureBefore(16, "void ptr ptr ptr i32 ptr"))}),
}
