// Package inputs chooses what to call a function with.
package inputs

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// Style says how hostile the inputs are.
type Style uint8

// The styles. Each adds to the one before.
const (
	Tame Style = iota // numbers, and pointers to memory as the attributes describe it
	Bold              // poison arguments; null, misaligned and short pointers
	Wild              // undef arguments; memory that is constant, or holds poison
)

// Chooser makes inputs for one signature.
type Chooser struct {
	*values
	program  *interp.Program
	style    Style
	layout   *ir.Layout
	params   []param
	loaded   []*ir.Type // the scalar types that the code loads
	calls    bool       // the code calls a function
	worldly  bool       // the code may call an unknown function, or read a variable that other modules write
	writable bool       // some parameter promises that its memory is
}

type param struct {
	name         string
	leaves       []*ir.Type
	used         bool
	noAlias      bool
	noUndef      bool
	orNull       bool
	least, count uint64 // of the numbers in its range; count is zero if it states none
	size, align  uint64 // as the attributes promise
	usage
}

// New returns a chooser for f, which also looks at the code of the related
// functions. It reports false if f takes what cannot be interpreted.
func New(p *interp.Program, f *ir.Func, related []*ir.Func, style Style, seed uint64) (*Chooser, bool) {
	c := &Chooser{values: newValues(seed), program: p, style: style, layout: p.Module().Layout()}
	for i, v := range f.Params() {
		leaves, ok := p.Leaves(v.Type())
		if !ok {
			return nil, false
		}
		c.writable = c.writable || f.CallAttrs().Param(i).Has("writable", "sret")
		c.params = append(c.params, c.describe(interp.ParamName(f, i), leaves, f.CallAttrs().Param(i)))
	}
	c.study(f)
	for _, other := range related {
		c.study(other)
	}
	return c, true
}

func (c *Chooser) describe(name string, leaves []*ir.Type, attrs ir.Attrs) param {
	p := param{name: name, leaves: leaves, noAlias: attrs.Has("noalias"), noUndef: attrs.Has("noundef"), align: 1}
	for _, a := range attrs {
		switch {
		case a.Name == "align":
			p.align = max(a.Uint(), 1)
		case a.Name == "dereferenceable" || a.Name == "dereferenceable_or_null":
			p.size, p.orNull = max(p.size, a.Uint()), a.Name != "dereferenceable"
		case a.Name == "range" && a.Type != nil && a.Type.Bits() <= 64:
			var least, limit int64
			if _, err := fmt.Sscanf(a.Value, "%d, %d", &least, &limit); err == nil {
				p.least, p.count = uint64(least), uint64(limit-least)&(1<<a.Type.Bits()-1)
			}
		case (a.Name == "byval" || a.Name == "sret" || a.Name == "byref") && a.Type != nil && a.Type.IsSized():
			p.size = max(p.size, c.layout.Size(a.Type))
		}
	}
	return p
}

func (c *Chooser) study(f *ir.Func) {
	used := make([]bool, f.NumValues())
	for v := range f.Instrs() {
		if v.Op() == ir.OpLoad && !v.Type().IsAggregate() && !slices.Contains(c.loaded, v.Type().Scalar()) {
			c.loaded = append(c.loaded, v.Type().Scalar())
		}
		if v.Op() == ir.OpGEP || v.Op() == ir.OpLoad && !v.Type().IsAggregate() {
			c.noteAccess(f, v)
		}
		c.calls = c.calls || callsFunction(v)
		c.worldly = c.worldly || readsWorld(v) && (c.style > Tame && c.program.DependsOnWorld() || c.program.CallsWorld())
		for _, arg := range v.Args() {
			if arg.IsLocal() {
				used[arg.ID()] = true
			} else {
				c.note(arg)
			}
		}
	}
	for i, v := range f.Params()[:min(len(c.params), len(f.Params()))] {
		c.params[i].used = c.params[i].used || used[v.ID()] || len(f.CallAttrs().Param(i)) > 0
	}
}

// callsFunction reports whether v calls anything but an intrinsic.
func callsFunction(v *ir.Value) bool { return v.Op().IsCall() && v.Intrinsic() == "" }

func readsWorld(v *ir.Value) bool {
	return v.Op() == ir.OpLoad || v.Op() == ir.OpVAArg || callsFunction(v)
}

// Inputs yields at most n inputs. If there are no more than that, they are all
// of them, and it reports so.
func (c *Chooser) Inputs(n int) (inputs iter.Seq[interp.Input], exhaustive bool) {
	if total := c.space(n); total <= n && len(c.loaded) == 0 && !c.worldly {
		return func(yield func(interp.Input) bool) {
			for i := 0; i < total && yield(c.numbered(i)); {
				i++
			}
		}, true
	}
	return func(yield func(interp.Input) bool) {
		for i := 0; i < n && yield(c.next()); {
			i++
		}
	}, false
}

// Roomy yields n inputs whose pointers each lead to the most memory that there can be, for loops with long fixed counts.
func (c *Chooser) Roomy(n int) iter.Seq[interp.Input] {
	const lead = 4096
	return func(yield func(interp.Input) bool) {
		for range n {
			roomy := *c
			roomy.style, roomy.params = Tame, slices.Clone(c.params)
			for i := range roomy.params {
				roomy.params[i].size, roomy.params[i].align = interp.MaxBufferSize, interp.MaxSkew
			}
			input := roomy.next()
			for _, arg := range input.Args {
				for k := range arg.Lanes {
					if arg.Lanes[k].Kind == interp.Pointer {
						arg.Lanes[k].Bits = lead
					}
				}
			}
			if len(input.Buffers) == 0 || !yield(input) {
				return
			}
		}
	}
}

// WithUndef yields inputs in which one integer is undef, n for each parameter that may be.
func (c *Chooser) WithUndef(n int) iter.Seq[interp.Input] {
	return func(yield func(interp.Input) bool) {
		for i, p := range c.params {
			for k := 0; k < n && p.used && !p.noUndef && len(p.leaves) > 0 && p.leaves[0].IsInt(); k++ {
				input := c.next()
				input.Args[i].Lanes[c.IntN(len(p.leaves))] = interp.Lane{Kind: interp.Undef}
				if !yield(input) {
					return
				}
			}
		}
	}
}

// LoadsPointers reports whether the function follows a pointer that it finds in memory, or may let another do so.
func (c *Chooser) LoadsPointers() bool {
	takesPointer := slices.ContainsFunc(c.params, func(p param) bool { return slices.ContainsFunc(p.leaves, (*ir.Type).IsPointer) })
	return takesPointer && (c.calls || slices.ContainsFunc(c.loaded, (*ir.Type).IsPointer))
}

// space returns how many inputs there are, or more than limit.
func (c *Chooser) space(limit int) int {
	total := 1
	for _, p := range c.params {
		for _, leaf := range p.leaves {
			if !p.used {
				break
			}
			if leaf.IsPointer() || leaf.Bits() > 24 || total > limit {
				return limit + 1
			}
			total *= 1<<leaf.Bits() + int(c.style)
		}
	}
	return total
}

var beyondNumbers = [...]interp.LaneKind{interp.Poison, interp.Undef}

func (c *Chooser) numbered(i int) (input interp.Input) {
	for _, p := range c.params {
		if !p.used {
			continue
		}
		lanes := make([]interp.Lane, len(p.leaves))
		for k, leaf := range p.leaves {
			numbers := 1 << leaf.Bits()
			digit := i % (numbers + int(c.style))
			if i /= numbers + int(c.style); digit < numbers {
				lanes[k].Bits = uint64(digit)
			} else {
				lanes[k].Kind = beyondNumbers[digit-numbers]
			}
		}
		input.Args = append(input.Args, interp.Arg{Name: p.name, Lanes: lanes})
	}
	return input
}

func (c *Chooser) next() interp.Input {
	c.startInput()
	input := interp.Input{Args: make([]interp.Arg, len(c.params))}
	switch {
	case c.worldly:
		input.World = uint64(c.IntN(worlds))
	case c.style > Tame:
		input.World = uint64(c.IntN(interp.PlainWorlds))
	}
	var shareable []interp.Lane
	owners := make([]*param, 0, interp.MaxBuffers) // of each buffer
	hostile := c.style > Tame && c.oneIn(4)
	for i := range c.params {
		p := &c.params[i]
		lanes := make([]interp.Lane, len(p.leaves))
		for k, leaf := range p.leaves {
			switch {
			case hostile && !p.noUndef && c.oneIn(2+len(p.leaves)):
				lanes[k].Kind = beyondNumbers[c.IntN(int(c.style))]
			case leaf.IsPointer():
				lanes[k] = c.pointer(&input, p, &shareable)
				if len(owners) < len(input.Buffers) {
					owners = append(owners, p)
				}
			default:
				lanes[k] = c.inRange(p, leaf, c.number(leaf))
			}
		}
		input.Args[i] = interp.Arg{Name: p.name, Lanes: lanes}
	}
	for i := range input.Buffers {
		c.fill(&input, i, owners[i].usage)
	}
	return input
}

// inRange brings a number into a parameter's range, and often to its end.
func (c *Chooser) inRange(p *param, t *ir.Type, lane interp.Lane) interp.Lane {
	if p.count == 0 || c.style > Tame && c.oneIn(8) {
		return lane
	}
	offset := c.Uint64N(p.count)
	if c.oneIn(4) {
		offset = c.Uint64N(2) * (p.count - 1)
	}
	return interp.Lane{Bits: (p.least + offset) & (1<<t.Bits() - 1)}
}

// worlds is how many there are to choose from, for code that depends on one.
const worlds = 1 << 16

const usualSize, usualLead = 256, 64

func (c *Chooser) pointer(input *interp.Input, p *param, shareable *[]interp.Lane) interp.Lane {
	bold := c.style > Tame
	if bold && c.oneIn(12) || p.orNull && c.oneIn(3) || len(input.Buffers) == interp.MaxBuffers {
		return interp.Lane{}
	}
	if len(*shareable) > 0 && !p.noAlias && c.oneIn(4) {
		lane := pick(c.Rand, *shareable)
		if c.oneIn(2) {
			lane.Bits += pick(c.Rand, []uint64{1, 1, 2, 4, 8, 16}) * p.align
		}
		shared := input.Buffers[lane.Buffer]
		if bold || uint64(len(shared.Data)) >= lane.Bits+p.size && (uint64(shared.Skew)+lane.Bits)%p.align == 0 {
			return lane
		}
	}
	lane, size, skew := interp.Lane{Kind: interp.Pointer, Buffer: len(input.Buffers)}, p.size, p.align
	switch {
	case !bold && size > 0:
	case !bold || c.oneIn(2):
		if size, skew, lane.Bits = max(size, usualSize)+2*usualLead, 0, usualLead; bold && c.oneIn(4) {
			lane.Bits += c.integer(8) * p.align % usualLead
		}
	default:
		size = max(size, pick(c.Rand, []uint64{0, 1, 2, 4, 8, 16, 32, 4096}))
		skew = pick(c.Rand, []uint64{0, 0, 0, 1, 2, 4, 8, 16, 28}) * p.align
	}
	input.Buffers = append(input.Buffers, interp.Buffer{
		Data: make([]byte, min(size, interp.MaxBufferSize)), Skew: int(skew % interp.MaxSkew),
		Constant: c.style == Wild && !c.writable && c.oneIn(10),
	})
	if !p.noAlias {
		*shareable = append(*shareable, lane)
	}
	return lane
}

func pick[T any](r *rand.Rand, list []T) T { return list[r.IntN(len(list))] }
