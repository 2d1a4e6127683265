package intrinsic

import (
	"errors"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has what LLVM's verifier asks of a call beyond its signature. A rule
// sees only calls that match their signature.

func need(call *ir.Value, holds bool, what string) error {
	if holds {
		return nil
	}
	return errors.New(call.Intrinsic() + " needs " + what)
}

func laneBits(v *ir.Value) int { return v.Type().Scalar().Bits() }

func evenBytes(call *ir.Value) error {
	return need(call, laneBits(call)%16 == 0, "an even number of bytes")
}

func holdsThreeValues(call *ir.Value) error {
	return need(call, laneBits(call) >= 2, "a result of at least two bits")
}

func widens(call *ir.Value) error {
	return need(call, laneBits(call) > laneBits(call.Arg(1)), "a result that is wider than its operand")
}

func narrows(call *ir.Value) error {
	return need(call, laneBits(call) < laneBits(call.Arg(1)), "a result that is narrower than its operand")
}

// scaleLeaves makes the rule of fixed-point numbers that have so many sign bits.
func scaleLeaves(signBits int) func(*ir.Value) error {
	return func(call *ir.Value) error {
		return need(call, call.Arg(3).Uint() <= uint64(laneBits(call)-signBits), "a scale that fits its type")
	}
}

func givesIntVector(call *ir.Value) error {
	return need(call, call.Type().Elem().IsInt() && laneBits(call) >= 8, "integer lanes of at least eight bits")
}

func givesMask(call *ir.Value) error {
	return need(call, call.Type().Elem() == ir.I1, "a result of i1 lanes")
}

func extractsPart(call *ir.Value) error {
	return holdsPart(call, call.Arg(1).Type(), call.Type(), call.Arg(2).Uint())
}

func insertsPart(call *ir.Value) error {
	return holdsPart(call, call.Type(), call.Arg(2).Type(), call.Arg(3).Uint())
}

// holdsPart does not bound a fixed part of a scalable vector, whose length is unknown.
func holdsPart(call *ir.Value, whole, part *ir.Type, index uint64) error {
	lanes, room := uint64(part.Len()), uint64(whole.Len())
	fits := whole.IsScalable() != part.IsScalable() || index < room && index+lanes <= room
	return need(call, sameLane(whole, part) && index%lanes == 0 && fits, "a part that lies in the vector, at a multiple of its length")
}

func reducesPartly(call *ir.Value) error {
	sums, terms := call.Type(), call.Arg(2).Type()
	return need(call, sums.IsVector() && terms.IsVector() && terms.Len()%sums.Len() == 0, "an operand whose length is a multiple of the result's")
}

// isMatrix reports whether a value has as many lanes as two literals multiply to.
func isMatrix(v, rows, columns *ir.Value) bool {
	return !v.Type().IsScalable() && uint64(v.Type().Len()) == rows.Uint()*columns.Uint()
}

const matrixSize = "as many lanes as its rows and columns make"

func transposes(call *ir.Value) error {
	return need(call, isMatrix(call, call.Arg(2), call.Arg(3)), matrixSize)
}

func multiplies(call *ir.Value) error {
	args := call.CallArgs()
	sameLanes := !slices.ContainsFunc(args[:2], func(x *ir.Value) bool { return !sameLane(x.Type(), call.Type()) })
	return need(call, sameLanes && isMatrix(call, args[2], args[4]), matrixSize+", all of one type")
}

func loadsMatrix(call *ir.Value) error {
	return need(call, isMatrix(call, call.Arg(4), call.Arg(5)), matrixSize)
}

func storesMatrix(call *ir.Value) error {
	return need(call, isMatrix(call.Arg(1), call.Arg(5), call.Arg(6)), matrixSize)
}
