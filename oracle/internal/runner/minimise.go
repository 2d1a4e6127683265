package runner

import (
	"bytes"
	"context"
	"slices"

	"github.com/irsift/irsift/oracle/internal/interp"
)

// A counterexample that was chosen at random is mostly noise. So each part of it is made
// simpler in turn, and stays so if the same kind of difference still shows.

// mostSimplifications bounds the runs that one counterexample costs.
const mostSimplifications = 2000

type minimiser struct {
	ctx     context.Context
	observe observer
	best    *Mismatch
	tries   int
	steps   int64 // that are left
}

func minimise(ctx context.Context, m *Mismatch, steps int64, observe observer) *Mismatch {
	z := minimiser{ctx: ctx, observe: observe, best: m, steps: steps}
	z.try(func(input *interp.Input) { input.World = 0 })
	for i, arg := range m.Input.Args {
		for k := range arg.Lanes {
			z.simplifyLane(i, k)
		}
	}
	for i := range m.Input.Buffers {
		z.try(func(input *interp.Input) {
			input.Buffers[i].Poison, input.Buffers[i].Constant, input.Buffers[i].Skew = nil, false, 0
		})
		z.clearBytes(i, 0, len(m.Input.Buffers[i].Data))
		z.shorten(i)
	}
	for z.canDropBuffer() && z.try(func(input *interp.Input) { input.Buffers = input.Buffers[:len(input.Buffers)-1] }) {
	}
	return z.best
}

// try keeps a change to a copy of the best input, if the difference stays.
func (z *minimiser) try(change func(*interp.Input)) bool {
	if z.tries >= mostSimplifications || z.steps < 0 || z.ctx.Err() != nil {
		return false
	}
	z.tries++
	input := z.best.Input
	input.Args, input.Buffers = slices.Clone(input.Args), slices.Clone(input.Buffers)
	change(&input)
	seen := z.observe(z.best.Func, input)
	z.steps -= seen.steps
	now := seen.mismatch
	if now == nil || now.Kind != z.best.Kind || now.Doubtful && !z.best.Doubtful {
		return false
	}
	now.Func, now.Input = z.best.Func, input
	z.best = now
	return true
}

func (z *minimiser) simplifyLane(arg, k int) {
	set := func(lane interp.Lane) bool {
		return z.best.Input.Args[arg].Lanes[k] == lane || z.try(func(input *interp.Input) {
			input.Args[arg].Lanes = slices.Clone(input.Args[arg].Lanes)
			input.Args[arg].Lanes[k] = lane
		})
	}
	old := z.best.Input.Args[arg].Lanes[k]
	switch {
	case old.Kind == interp.Pointer:
		set(interp.Lane{Kind: interp.Pointer, Buffer: old.Buffer})
	case set(interp.Lane{}) || set(interp.Lane{Bits: 1}) || old.Kind != interp.Number || old.Wide != nil:
	default:
		for bit := uint64(1) << 63; bit != 0; bit >>= 1 {
			set(interp.Lane{Bits: z.best.Input.Args[arg].Lanes[k].Bits &^ bit})
		}
	}
}

// clearBytes zeroes what it can of a range, by halves.
func (z *minimiser) clearBytes(buffer, from, to int) {
	if bytes.Count(z.best.Input.Buffers[buffer].Data[from:to], []byte{0}) == to-from {
		return
	}
	cleared := z.try(func(input *interp.Input) {
		input.Buffers[buffer].Data = slices.Clone(input.Buffers[buffer].Data)
		clear(input.Buffers[buffer].Data[from:to])
	})
	if !cleared && to-from > 1 {
		z.clearBytes(buffer, from, (from+to)/2)
		z.clearBytes(buffer, (from+to)/2, to)
	}
}

// shorten cuts off the end of a buffer, where the run does not need it.
func (z *minimiser) shorten(buffer int) {
	if z.best.Input.Buffers[buffer].Poison != nil {
		return
	}
	for cut := len(z.best.Input.Buffers[buffer].Data); cut > 0; cut /= 2 {
		left := len(z.best.Input.Buffers[buffer].Data) - cut
		if left >= 0 {
			z.try(func(input *interp.Input) { input.Buffers[buffer].Data = input.Buffers[buffer].Data[:left] })
		}
	}
}

// canDropBuffer reports whether no argument points into the last buffer. Others keep their places, which are their addresses.
func (z *minimiser) canDropBuffer() bool {
	last := len(z.best.Input.Buffers) - 1
	pointsThere := func(lane interp.Lane) bool { return lane.Kind == interp.Pointer && lane.Buffer == last }
	return last >= 0 && !slices.ContainsFunc(z.best.Input.Args, func(arg interp.Arg) bool { return slices.ContainsFunc(arg.Lanes, pointsThere) })
}
