package dxil

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

const builtinPrefix = "dx.types."

// resultStructs start the names of what operations return in several parts.
var resultStructs = strings.Fields("ResRet. CBufRet. Dimensions SamplePos splitdouble twoi32 i32c fouri32 fouri16")

func isBuiltin(t *ir.Type) bool { return t.IsNamed() && strings.HasPrefix(t.Name(), builtinPrefix) }

func isResultStruct(t *ir.Type) bool {
	return isBuiltin(t) && slices.ContainsFunc(resultStructs, func(name string) bool { return strings.HasPrefix(t.Name()[len(builtinPrefix):], name) })
}

// typeUse is a type, and whether it is part of a struct.
type typeUse struct {
	t     *ir.Type
	inner bool
}

// typeProblem returns the first rule that a type breaks, or nil.
func (c *checker) typeProblem(t *ir.Type, inner bool) *Violation {
	if t == ir.I32 || t == ir.Float || t == ir.I1 {
		return nil
	}
	problem, known := c.types[typeUse{t, inner}]
	if !known {
		problem = c.findTypeProblem(t, inner)
		c.types[typeUse{t, inner}] = problem
	}
	return problem
}

func (c *checker) findTypeProblem(t *ir.Type, inner bool) (problem *Violation) {
	switch t.Kind() {
	case ir.KindVoid, ir.KindFunc, ir.KindLabel, ir.KindMetadata:
	case ir.KindPointer:
		if t.Elem() == nil {
			return invalidBitcode.violation("a pointer is opaque")
		}
		if inner || t.Elem().IsPointer() {
			return pointerToPointer.violation()
		}
		return c.typeProblem(t.Elem(), false)
	case ir.KindArray:
		if !inner && t.Elem().Kind() == ir.KindArray {
			return multiDimensional.violation()
		}
		return c.typeProblem(t.Elem(), true)
	case ir.KindStruct:
		if isResultStruct(t) {
			return structUser.violation()
		}
		if !isBuiltin(t) {
			for _, field := range t.Fields() {
				problem = cmp.Or(problem, c.typeProblem(field, true))
			}
		}
	case ir.KindVector:
		if !c.isLibrary && (!c.since(69) || t.Len() == 1) {
			return usesVector.violation(t)
		}
		return c.typeProblem(t.Elem(), true)
	case ir.KindInt:
		if !slices.Contains([]int{1, 8, 16, 32, 64}, t.Bits()) {
			return intWidth.violation(t)
		}
	default:
		if t != ir.Half && t != ir.Float && t != ir.Double {
			return undefinedType.violation(t)
		}
	}
	return problem
}

// isBytes reports whether t is i8, an array of it, or a pointer to either.
func isBytes(t *ir.Type) bool {
	if t.IsPointer() && t.Elem() != nil {
		t = t.Elem()
	}
	return innermost(t) == ir.I8
}

func innermost(t *ir.Type) *ir.Type {
	for t.Kind() == ir.KindArray {
		t = t.Elem()
	}
	return t
}
