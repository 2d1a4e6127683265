package oracle

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// These let a reducer change a case's inputs along with its module.

// Renamed returns the case with a module in which the entry has another name,
// and its parameters, in the same order, may have too.
func (c *Case) Renamed(m *ir.Module, entry string) *Case {
	old, now := c.Module.Func(c.Entry), m.Func(entry)
	renamed := c.With(m)
	if old == nil || now == nil {
		return renamed
	}
	renamed.Entry, renamed.inputs = entry, slices.Clone(c.inputs)
	for i, input := range c.inputs {
		renamed.inputs[i].Args = nil
		for n := range now.Params() {
			if lanes := input.Lanes(interp.ParamName(old, n)); lanes != nil {
				renamed.inputs[i].Args = append(renamed.inputs[i].Args, interp.Arg{Name: interp.ParamName(now, n), Lanes: lanes})
			}
		}
	}
	return renamed
}

// WithArg returns the case with every input giving a constant, made of plain
// numbers, to the parameter with this name.
func (c *Case) WithArg(name string, value *ir.Value) *Case {
	bound := c.With(c.Module)
	bound.inputs = slices.Clone(c.inputs)
	for i, input := range c.inputs {
		others := slices.DeleteFunc(slices.Clone(input.Args), func(a interp.Arg) bool { return a.Name == name })
		bound.inputs[i].Args = slices.Concat(others, []interp.Arg{{Name: name, Lanes: interp.LanesOf(value)}})
	}
	return bound
}

// Simpler yields the case with simpler inputs, each kind from the boldest: fewer
// work-items, no buffers that no argument points into, and shorter ones. It asks
// for the best case anew for each, and none need show what that does. One that
// keeps a later work-item alone has another module.
func Simpler(best func() *Case) iter.Seq[*Case] {
	return func(yield func(*Case) bool) {
		if len(best().inputs) != 1 {
			return
		}
		items := func() int { return best().inputs[0].Items }
		for tooFew := 0; tooFew+1 < items(); {
			n := min(2*tooFew+1, (tooFew+items())/2)
			if !yield(best().withItems(0, n)) {
				return
			}
			if items() > n {
				tooFew = n
			}
		}
		// The last work-item is now one that goes wrong, and may need no other.
		_ = (items() <= 1 || yield(best().withItems(items()-1, 1))) && yield(best().withoutSpareLanes().withoutSpareBuffers()) &&
			yield(best().withShortBuffers())
	}
}

// Plainer yields the case with one argument or buffer after another set to zero, so that those which keep
// a value are seen to matter. It asks for the best case anew for each.
func Plainer(best func() *Case) iter.Seq[*Case] {
	return func(yield func(*Case) bool) {
		if len(best().inputs) != 1 {
			return
		}
		try := func(change func(*interp.Input)) bool {
			c := best().With(best().Module)
			input := c.inputs[0]
			input.Args, input.Buffers = slices.Clone(input.Args), slices.Clone(input.Buffers)
			change(&input)
			isSame := formatInput(input) == formatInput(c.inputs[0])
			c.inputs = []interp.Input{input}
			return isSame || yield(c)
		}
		goesOn := try(func(input *interp.Input) { input.World = 0 })
		for i, arg := range best().inputs[0].Args {
			if goesOn && !slices.ContainsFunc(arg.Lanes, func(l interp.Lane) bool { return l.Kind == interp.Pointer }) {
				goesOn = try(func(input *interp.Input) { input.Args[i].Lanes = make([]interp.Lane, len(arg.Lanes)) })
			}
		}
		for i, b := range best().inputs[0].Buffers {
			goesOn = goesOn && try(func(input *interp.Input) {
				input.Buffers[i].Data, input.Buffers[i].Poison = make([]byte, len(b.Data)), nil
			})
		}
	}
}

// withItems keeps some of the work-items.
func (c *Case) withItems(first, items int) *Case {
	fewer := c.Renamed(withItemsFrom(c.Module, first), c.Entry)
	fewer.inputs = slices.Clone(fewer.inputs)
	input := &fewer.inputs[0]
	input.Args = slices.Clone(input.Args)
	for i, arg := range input.Args {
		if each := len(arg.Lanes) / input.Items; len(arg.Lanes)%input.Items == 0 && c.isDivergent(arg.Name) {
			input.Args[i].Lanes = arg.Lanes[first*each:][:items*each]
		}
	}
	input.Items = items
	return fewer
}

// withItemsFrom numbers the work-items from first. A constant in place of the
// number would be uniform, and be compiled to other instructions.
func withItemsFrom(m *ir.Module, first int) *ir.Module {
	if first == 0 {
		return m
	}
	m = m.Clone()
	for _, f := range m.Funcs() {
		for _, b := range f.Blocks() {
			for i, v := range slices.Backward(slices.Clone(b.Instrs())) {
				if v.Intrinsic() == "amdgcn.workitem.id.x" {
					sum := ir.Binary(ir.OpAdd, 0, v, ir.ConstInt(ir.I32, int64(first)))
					f.MapOperands(func(arg *ir.Value) *ir.Value {
						if arg == v {
							return sum
						}
						return arg
					})
					b.Insert(i+1, sum)
				}
			}
		}
	}
	return m
}

func (c *Case) isDivergent(name string) bool {
	f := c.Module.Func(c.Entry)
	i := slices.IndexFunc(f.Params(), func(p *ir.Value) bool { return p.Name() == name })
	return i >= 0 && interp.IsDivergent(f, i)
}

func (c *Case) withShortBuffers() *Case {
	f, input := c.Module.Func(c.Entry), c.inputs[0]
	o := interp.Load(c.Module, interp.Every).Run(f, input, interp.Options{Steps: c.stepLimit(f)})
	input.Buffers = slices.Clone(input.Buffers)
	for i, buffer := range input.Buffers {
		if o.Finished() && buffer.Poison == nil {
			input.Buffers[i].Data = buffer.Data[:min(len(buffer.Data), o.Reach(i)+8)]
		}
	}
	short := c.With(c.Module)
	short.inputs = []interp.Input{input}
	return short
}

// withoutSpareLanes cuts arguments down to types that a reduction has narrowed.
func (c *Case) withoutSpareLanes() *Case {
	f, cut := c.Module.Func(c.Entry), c.Renamed(c.Module, c.Entry)
	for _, input := range cut.inputs {
		for i, param := range f.Params() {
			at := slices.IndexFunc(input.Args, func(a interp.Arg) bool { return a.Name == interp.ParamName(f, i) })
			t := param.Type()
			if at < 0 || t.IsAggregate() || input.Items > 1 && interp.IsDivergent(f, i) {
				continue
			}
			lanes := input.Args[at].Lanes
			lanes = slices.Clone(lanes[:min(len(lanes), max(t.Len(), 1))])
			for n := range lanes {
				if width := t.Scalar().Bits(); t.Scalar().IsInt() && width < 64 && lanes[n].Wide == nil {
					lanes[n].Bits &= 1<<width - 1
				}
			}
			input.Args[at].Lanes = lanes
		}
	}
	return cut
}

func (c *Case) withoutSpareBuffers() *Case {
	trimmed := c.Renamed(c.Module, c.Entry)
	trimmed.inputs = slices.Clone(trimmed.inputs)
	for i, input := range trimmed.inputs {
		var buffers []interp.Buffer
		moved := map[int]int{}
		for a := range input.Args {
			lanes := slices.Clone(input.Args[a].Lanes)
			for n, lane := range lanes {
				if _, seen := moved[lane.Buffer]; lane.Kind == interp.Pointer && !seen {
					moved[lane.Buffer], buffers = len(buffers), append(buffers, input.Buffers[lane.Buffer])
				}
				lanes[n].Buffer = moved[lane.Buffer]
			}
			input.Args[a].Lanes = lanes
		}
		trimmed.inputs[i].Buffers = buffers
	}
	return trimmed
}

// withOtherNumbers returns the case with several inputs like its first. Each has the same pointers, and
// some other numbers and bytes. Those that make it undefined are passed over when it is judged.
func (c *Case) withOtherNumbers() *Case {
	const inputs = 16
	other, random := c.With(c.Module), rand.New(rand.NewPCG(1, 1))
	other.inputs, other.untried, other.steps = nil, true, 0
	for range inputs * min(1, len(c.inputs)) {
		input := c.inputs[0]
		input.Args, input.Buffers = slices.Clone(input.Args), slices.Clone(input.Buffers)
		for i, arg := range input.Args {
			input.Args[i].Lanes = slices.Clone(arg.Lanes)
			for j, lane := range arg.Lanes {
				if lane.Kind == interp.Number && random.IntN(2) == 0 {
					input.Args[i].Lanes[j] = interp.Lane{Bits: random.Uint64() >> random.IntN(64)}
				}
			}
		}
		for i, b := range input.Buffers {
			input.Buffers[i].Data = make([]byte, len(b.Data))
			for j := range b.Data {
				input.Buffers[i].Data[j] = byte(random.Uint32())
			}
		}
		other.inputs = append(other.inputs, input)
	}
	return other
}
