package verify

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// signatures gives the result and the parameters of the common intrinsics.
//
//	I F V  one type throughout: integers, floats (scalar or vector), a vector
//	E B    that type's lane, and i1 in that type's shape
//	O      {I, B}
//	p i ?  any pointer, any scalar integer, anything
//	#      marks an operand that must be a literal
var signatures = func() map[string][]string {
	byName := map[string][]string{}
	for signature, names := range map[string]string{
		"I I":             "ctpop bswap bitreverse",
		"I I I":           "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat expect",
		"I I I I":         "fshl fshr",
		"I I #i1":         "abs ctlz cttz",
		"O I I":           "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow",
		"F F":             "fabs sqrt floor ceil trunc rint nearbyint round roundeven canonicalize sin cos exp exp2 log log2 log10",
		"F F F":           "copysign minnum maxnum minimum maximum minimumnum maximumnum pow",
		"F F F F":         "fma fmuladd",
		"B F #i32":        "is.fpclass",
		"E V":             "vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor vector.reduce.smin vector.reduce.smax vector.reduce.umin vector.reduce.umax vector.reduce.fmin vector.reduce.fmax",
		"E E V":           "vector.reduce.fadd vector.reduce.fmul",
		"V p #i32 B V":    "masked.load",
		"V p B V":         "masked.load masked.expandload",
		"void V p #i32 B": "masked.store",
		"void V p B":      "masked.store masked.compressstore",
		"void p p i #i1":  "memcpy memmove",
		"void p i8 i #i1": "memset",
		"void #i64 p":     "lifetime.start lifetime.end",
		"void p":          "lifetime.start lifetime.end",
		"void i1":         "assume",
		"void":            "trap debugtrap donothing sideeffect",
		"i1 ?":            "is.constant",
		"i p #i1 #i1 #i1": "objectsize",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = append(byName[name], signature)
		}
	}
	return byName
}()

// KnowsIntrinsic reports whether calls of the named intrinsic have their types checked.
func KnowsIntrinsic(name string) bool { return signatures[ir.IntrinsicBase(name)] != nil }

// olderArities lists the spellings that LLVM upgrades as it reads.
var olderArities = map[string][]int{"ctlz": {1}, "cttz": {1}, "memcpy": {5}, "memmove": {5}, "memset": {5}, "objectsize": {2, 3}}

// intrinsic checks a call. The callee is nil if the module leaves it to LLVM to
// declare.
func (c *checker) intrinsic(v *ir.Value, callee *ir.Func) {
	name, args := v.Intrinsic(), v.CallArgs()
	if callee != nil {
		c.same("the call", v.ElemType(), callee.ValueType())
		for i, list := range callee.CallAttrs().Params {
			if list.Has("immarg") && i < len(args) {
				c.literal(args[i])
			}
		}
	}
	known := false
	for _, signature := range signatures[name] {
		if strings.Count(signature, " ") == len(args) {
			c.signature(v, signature)
			known = true
		}
	}
	if !known && signatures[name] != nil && !slices.Contains(olderArities[name], len(args)) {
		c.fail("@%s cannot have the type %s", v.Callee(), v.ElemType())
	}
	switch {
	case strings.HasPrefix(name, "lifetime.") && len(args) > 0:
		op := args[len(args)-1].Op()
		c.prefer(lifetimeOfAlloca, op == ir.OpAlloca || op == ir.OpPoison, "a lifetime marker needs an alloca")
	case name == "threadlocal.address" && len(args) == 1:
		g := c.m.Global(args[0].Name())
		c.prefer(threadLocalOperand, args[0].Op() == ir.OpGlobal && g != nil && g.Keywords().Has("thread_local"),
			"llvm.threadlocal.address needs a thread-local global")
	case name == "bswap":
		c.need(v.Type().Scalar().Bits()%16 == 0, "bswap needs an even number of bytes")
	case strings.HasPrefix(name, "dbg.") && len(args) > 0:
		c.debugRecord(v, args, v.Attachments().Get("dbg"))
	}
}

func (c *checker) literal(arg *ir.Value) {
	// An expression passes, as LLVM may fold it to a literal while it reads.
	c.need(arg.IsConst() && !arg.IsUndefOrPoison() && arg.Op() != ir.OpGlobal, "this operand of the intrinsic must be a literal")
}

func (c *checker) signature(v *ir.Value, signature string) {
	values := v.Args() // the callee stands for the result
	var overload *ir.Type
	typeOf := func(i int) *ir.Type {
		if i == 0 {
			return v.Type()
		}
		return values[i].Type()
	}
	patterns := make([]string, 0, 8)
	for pattern := range strings.SplitSeq(signature, " ") {
		patterns = append(patterns, pattern)
	}
	for i, pattern := range patterns {
		if pattern == "I" || pattern == "F" || pattern == "V" {
			overload = typeOf(i)
		}
	}
	for i, pattern := range patterns {
		pattern, isLiteral := strings.CutPrefix(pattern, "#")
		if !matches(pattern, typeOf(i), overload) {
			c.fail("@%s cannot have the type %s", v.Callee(), v.ElemType())
		}
		if isLiteral {
			c.literal(values[i])
		}
	}
}

func matches(pattern string, t, overload *ir.Type) bool {
	switch pattern {
	case "I":
		return t == overload && t.Scalar().IsInt()
	case "F":
		return t == overload && t.Scalar().IsFloat()
	case "V":
		return t.Erased() == overload.Erased() && t.IsVector()
	case "E":
		return t == overload.Scalar()
	case "B":
		return t == overload.WithScalar(ir.I1)
	case "O":
		return t.Kind() == ir.KindStruct && t.Len() == 2 && t.Member(0) == overload && t.Member(1) == overload.WithScalar(ir.I1)
	case "p":
		return t.IsPointer()
	case "i":
		return t.IsInt()
	}
	return pattern == "?" || t.String() == pattern
}
