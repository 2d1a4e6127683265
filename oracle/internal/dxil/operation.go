package dxil

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

const opPrefix = "dx.op."

// opcodeOf returns the opcode of a dx.op call, if that is constant.
func opcodeOf(v *ir.Value) (uint64, bool) {
	if v.Op() != ir.OpCall || !strings.HasPrefix(v.Callee(), opPrefix) || len(v.CallArgs()) == 0 || !v.CallArgs()[0].IsUint() {
		return 0, false
	}
	return v.CallArgs()[0].Uint(), true
}

func (c *checker) operation(v *ir.Value) {
	number, isConstant := opcodeOf(v)
	op, known := opcodes[number]
	className, overload, _ := strings.Cut(v.Callee()[len(opPrefix):], ".")
	class, knownClass := classes[className]
	switch {
	case !isConstant:
		c.report(notImmediate, "Opcode", "DXIL operation")
	case number >= numOpcodes && (knownClass || !c.since(69)):
		c.report(illegalOpcode, numOpcodes-1, number)
	case (known || knownClass) && op.class != className:
		c.report(illegalFunction, v.Callee(), cmp.Or(op.name, strconv.FormatUint(number, 10)))
	case !known || c.since(69) && strings.HasPrefix(overload, "v"):
	case overload != op.overloads && !slices.Contains(strings.Fields(op.overloads), overload):
		c.report(badOverload)
	case !class.fits(v.ElemType(), overload):
		c.report(badSignature, v.Callee())
	case !c.since(op.first) || op.last != 0 && c.model > op.last:
		c.report(wrongModel, op.name, c.profile())
	case c.hasImmediates(v, op, class):
		c.resourceOperation(v, number, overload)
	}
}

func (k class) fits(t *ir.Type, overload string) bool {
	name := overloadTypes[overload]
	if result := t.Result(); strings.HasPrefix(result.Name(), "dx.types.ResRet.") && string(result.AppendBody(nil)) != "{ "+strings.Repeat(name+", ", components)+"i32 }" {
		return false
	}
	signature := strings.ReplaceAll(strings.ReplaceAll(k.signature, ".$", "."+overload), "$", name)
	return strings.Replace(t.String(), "16.8 ", "16 ", 1) == signature // a row of eight halves may say so
}

func (c *checker) hasImmediates(v *ir.Value, op opcode, k class) bool {
	for i, arg := range v.CallArgs() {
		if name := k.immediates[i]; name != "" && !slices.Contains([]ir.Op{ir.OpInt, ir.OpAggregate, ir.OpZero}, arg.Op()) {
			c.report(notImmediate, name, op.name)
			return false
		}
	}
	return true
}

func (c *checker) resourceOperation(v *ir.Value, number uint64, overload string) {
	args := v.CallArgs()
	switch number {
	case opCreateHandle:
		r, declared := c.createdBy(v)
		if index := args[3]; !declared || index.IsUint() && (index.Uint() < r.first || index.Uint()-r.first >= r.count) {
			c.report(immediateRange)
		}
	case opCBufferLoadLegacy:
		if r, known := c.resourceOf(args[1]); known && r.class != cbuffer {
			c.report(constantClass)
		}
	case opBufferLoad, opRawBufferLoad, opBufferStore, opRawBufferStore:
		if strings.HasSuffix(overload, "64") && !c.since(63) {
			c.report(wideRawAccess)
		}
		stores := number == opBufferStore || number == opRawBufferStore
		if r, known := c.resourceOf(args[1]); known {
			c.access(r, args[3], stores)
			if stores && r.kind == typedBuffer && args[4+components].Uint() != 1<<components-1 {
				c.report(partialTypedStore)
			}
		}
		if stores {
			c.writeMask(args[4+components].Uint(), args[4:4+components])
		}
	}
}

// createdBy returns the range that a call of CreateHandle names.
func (c *checker) createdBy(v *ir.Value) (r resource, declared bool) {
	if args := v.CallArgs(); len(args) > 2 && args[1].IsUint() && args[2].IsUint() && args[1].Uint() < numClasses {
		r, declared = c.ranges[args[1].Uint()][args[2].Uint()]
	}
	return r, declared
}

// resourceOf reports a handle that does not come straight from a call which describes it.
func (c *checker) resourceOf(handle *ir.Value) (r resource, known bool) {
	const uavBit = 12
	switch number, isOperation := opcodeOf(handle); {
	case !isOperation && !c.isLibrary, number == opCreateHandleFromBinding:
		c.report(strayHandle)
	case number == opCreateHandle:
		return c.createdBy(handle)
	case number == opAnnotateHandle && len(handle.CallArgs()) > 2 && handle.CallArgs()[2].Type().Len() > 0:
		if basic := handle.CallArgs()[2].Member(0); basic != nil && basic.IsUint() {
			if r = (resource{class: basic.Uint() >> uavBit & 1, kind: basic.Uint() & math.MaxUint8}); r.kind == constantBuffer {
				r.class = cbuffer
			}
			return r, true
		}
	}
	return resource{}, false
}

func (c *checker) access(r resource, offset *ir.Value, stores bool) {
	switch {
	case stores && r.class != uav:
		c.report(storeClass)
	case r.class > uav:
		c.report(loadClass)
	}
	switch {
	case (r.kind == rawBuffer || r.kind == typedBuffer) && !offset.IsUndefOrPoison():
		c.report(extraCoordinate)
	case r.kind == structuredBuffer && offset.IsUndefOrPoison():
		c.report(missingCoordinate)
	}
}

const components = 4

func (c *checker) writeMask(mask uint64, values []*ir.Value) {
	var defined uint64
	for i, value := range values {
		if !value.IsUndefOrPoison() {
			defined |= 1 << i
		}
	}
	if !slices.Contains([]uint64{1, 3, 7, 15}, mask) {
		c.report(maskGap)
	}
	switch {
	case mask&^defined != 0:
		c.report(storesUndef)
	case mask != defined:
		c.report(maskMismatch, mask, defined)
	}
}
