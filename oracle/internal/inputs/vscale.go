package inputs

import (
	"iter"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// vscalesOf lists the vscales at which f is run: the three least powers of two that it allows, and the greatest.
func vscalesOf(f *ir.Func) (list []int) {
	least, most := interp.VScaleRange(f)
	for vscale := least; vscale <= most; vscale *= 2 {
		if len(list) < 3 || 2*vscale > most {
			list = append(list, vscale)
		}
	}
	return list
}

// AtVScales gives each input that states no vscale one that f allows. The first few are run
// at every such vscale, as a function with few inputs would otherwise see only some.
func AtVScales(inputs iter.Seq[interp.Input], f *ir.Func) iter.Seq[interp.Input] {
	const runAtAll = 8
	vscales := vscalesOf(f)
	if len(vscales) == 0 {
		return inputs
	}
	return func(yield func(interp.Input) bool) {
		n := 0
		for input := range inputs {
			tried := vscales
			switch n++; {
			case input.VScale != 0:
				tried = []int{input.VScale}
			case n > runAtAll:
				tried = vscales[n%len(vscales):][:1]
			}
			for _, input.VScale = range tried {
				if !yield(trimmed(input, f)) {
					return
				}
			}
		}
	}
}

// trimmed drops the lanes that only a greater vscale has.
func trimmed(input interp.Input, f *ir.Func) interp.Input {
	input.Args = slices.Clone(input.Args)
	for i, param := range f.Params() {
		at := slices.IndexFunc(input.Args, func(arg interp.Arg) bool { return arg.Name == interp.ParamName(f, i) })
		if t := param.Type(); t.IsScalable() && at >= 0 {
			lanes := input.Args[at].Lanes
			input.Args[at].Lanes = lanes[:min(len(lanes), t.Len()*input.VScale)]
		}
	}
	return input
}
