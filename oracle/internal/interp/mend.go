package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// To prove that a promise holds would allow few. So a generator or a mutator states promises at
// a guess, and Mend weakens them until they hold on the program's inputs. A promise that no input
// reaches stays as it is, however wild.
//
//   - A promise about a value (a flag, a range, nonnull) is not enforced during these runs. What
//     values come to its place is noted, and afterwards it is widened to cover them, or dropped
//     (see census.go).
//   - A promise about effects (memory, nounwind, !tbaa) ends the run that breaks it. Its keyword is
//     dropped from the instruction and from the calls around it, and the input is run again.
//
// Nothing rests on Mend being right: a judge enforces all promises anew.

// mostMendings bounds the runs that are started again.
const mostMendings = 12

// mender is what the runs have shown.
type mender struct {
	excused func(*ir.Value) bool
	flags   map[*ir.Value]ir.Flags // that have failed
	seen    map[site]*census
	aligns  map[*ir.Value]uint64 // of accesses that claim more
	wrong   map[*ir.Value]bool   // assumptions
}

// site is where values are promised: an argument or the result of an instruction or a function.
type site struct {
	v     *ir.Value
	f     *ir.Func
	index int // of the argument, or result
}

const result = -1

// Mend edits m. The instructions that excused accepts keep their promises about values, and give poison as usual.
func Mend(m *ir.Module, f *ir.Func, inputs []Input, options Options, excused func(*ir.Value) bool) {
	d := &mender{excused, map[*ir.Value]ir.Flags{}, map[site]*census{}, map[*ir.Value]uint64{}, map[*ir.Value]bool{}}
	options.Breach = func(v *ir.Value, flags ir.Flags) bool {
		if !excused(v) {
			d.flags[v] |= flags
		}
		return !excused(v)
	}
	var p *Program
	for left := mostMendings; len(inputs) > 0; {
		if p == nil {
			p = Load(m, Every)
			p.ideal, p.mender = options.Events, d
		}
		o := p.Run(f, inputs[0], options)
		if left < mostMendings/2 { // there are too many to take one by one
			o.culprits = nil
		}
		if o.broken != nil && left > 0 && withdraw(m, o.broken, o.culprits) {
			p, left = nil, left-1
		} else {
			inputs = inputs[1:]
		}
		o.Release()
	}
	d.weaken()
}

// culprits returns the instruction that is running, and the calls around it.
func (m *machine) culprits() (list []site) {
	if m.at != nil {
		list = append(list, site{v: m.at.v})
	}
	for _, call := range m.calls {
		if call.site != nil {
			list = append(list, site{v: call.site.v})
		}
		if call.fn != nil {
			list = append(list, site{f: call.fn.source})
		}
	}
	return list
}

// withdraw drops keywords from the culprits, or if they have none, from the whole module. It reports whether there were any.
func withdraw(m *ir.Module, keywords []string, culprits []site) (found bool) {
	for _, culprit := range culprits {
		found = culprit.drop(keywords) || found
	}
	if found {
		return true
	}
	for _, f := range m.Funcs() {
		found = !f.IsDecl() && site{f: f}.drop(keywords) || found
		for v := range f.Instrs() {
			found = site{v: v}.drop(keywords) || found
		}
	}
	return found
}

func (p site) attrs() ir.CallAttrs {
	if p.f != nil {
		return p.f.CallAttrs()
	}
	return p.v.CallAttrs()
}

// editAttrs replaces each list of attributes, and tells edit whose it is: an argument's, the result's, or else the function's.
func (p site) editAttrs(edit func(index int, list ir.Attrs) ir.Attrs) {
	attrs := p.attrs()
	attrs.Result, attrs.Func, attrs.Params = edit(result, attrs.Result), edit(result-1, attrs.Func), slices.Clone(attrs.Params)
	for i, list := range attrs.Params {
		attrs.Params[i] = edit(i, list)
	}
	if p.f != nil {
		p.f.SetCallAttrs(attrs)
	} else if p.v.Op().IsCall() {
		p.v.SetCallAttrs(attrs)
	}
}

func (p site) drop(keywords []string) (found bool) {
	if p.v == nil && p.f == nil {
		return false
	}
	p.editAttrs(func(_ int, list ir.Attrs) ir.Attrs {
		found = found || list.Has(keywords...)
		return list.Without(keywords...)
	})
	if p.v == nil {
		return found
	}
	attached := p.v.Attachments().Without(keywords...)
	found = found || len(attached) < len(p.v.Attachments())
	p.v.SetAttachments(attached)
	if slices.Contains(keywords, "tail") && p.v.Flags().Has(ir.Tail) {
		p.v.SetFlags(p.v.Flags() &^ ir.Tail)
		return true
	}
	return found
}

// lowersAlignment reports whether a mender is at work, and has noted that a load or a store claims too much.
func (m *machine) lowersAlignment(in *instr, p *cell) bool {
	if m.mender == nil || in.op != ir.OpLoad && in.op != ir.OpStore || in.flags.Has(ir.Atomic) {
		return false
	}
	if old, lowered := m.mender.aligns[in.v]; !lowered || old > m.alignmentOf(p) {
		m.mender.aligns[in.v] = m.alignmentOf(p)
	}
	return true
}

func (d *mender) weaken() {
	for v, broken := range d.flags {
		v.SetFlags(v.Flags() &^ broken)
	}
	for v, align := range d.aligns {
		v.SetAlign(align)
	}
	for p, seen := range d.seen {
		p.editAttrs(func(index int, list ir.Attrs) ir.Attrs {
			if index != p.index {
				return list
			}
			return seen.weakened(list)
		})
		if p.v != nil && p.index == result {
			p.v.SetAttachments(seen.weakenedMetadata(p.v))
		}
		if p.v != nil && p.v.Intrinsic() == "assume" && !seen.bearsOut(p.v) {
			d.wrong[p.v] = true
		}
	}
	for v := range d.wrong {
		v.Block().RemoveIf(func(other *ir.Value) bool { return other == v })
	}
}
