// Package shrink proposes smaller modules. Reductions know nothing of the test,
// and need not be careful: a proposal that does not verify is dropped untested.
package shrink

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/oracle"
	"github.com/irsift/irsift/reduce/internal/search"
)

// State is a case on its way down.
type State struct {
	Case *oracle.Case
	*settings
	// kept holds the symbols that stay although nothing refers to them.
	kept     map[string]bool
	observed func(*ir.Value) *ir.Value // made when first needed
}

type settings struct {
	checker verify.Checker
	// executed says that the case is run, so values stand for what they were.
	executed bool
	// status, if not nil, is the type that @main must go on returning.
	status *ir.Type
}

// NewState starts a reduction. If the case is executed, as for a miscompile,
// reductions try to keep its behaviour, and never bring in undef or poison.
func NewState(c *oracle.Case, executed bool) *State {
	s := &State{Case: c, settings: &settings{checker: verify.Like(c.Module), executed: executed}, kept: map[string]bool{}}
	r := findReachable(c.Module, nil)
	for symbol := range c.Module.Symbols() {
		if !r.symbols[symbol.Name()] {
			s.kept[symbol.Name()] = true
		}
	}
	return s
}

// IsProgram reports whether the case has @main, and names no other entry.
func (s *State) IsProgram() bool {
	main := s.module().Func("main")
	return main != nil && !main.IsDecl() && s.Case.Entry == ""
}

// Runnable returns a program whose reductions keep it one that can be run.
func (s *State) Runnable() *State {
	return &State{Case: s.Case, kept: s.kept, settings: &settings{s.checker, true, s.module().Func("main").Result()}}
}

func (s *State) module() *ir.Module { return s.Case.Module }

// valueOf returns the constant that v last was when the case ran, or nil.
func (s *State) valueOf(v *ir.Value) *ir.Value {
	if s.observed == nil {
		s.observed = s.Case.Observe()
	}
	return s.observed(v)
}

// Render prints a state, if it is valid.
func Render(s *State) (search.Candidate[*State], bool) {
	if s == nil || s.status != nil && s.IsProgram() && s.module().Func("main").Result() != s.status || s.checker.Module(s.module()) != nil {
		return search.Candidate[*State]{}, false
	}
	return search.Candidate[*State]{State: s, Text: text.Append(nil, s.module()), Weight: weigh(s.module())}, true
}

// The weights make each trade that a reduction offers a gain: an instruction for
// the parameters and stores that stand in for it, a parameter for a constant.
// Below them all counts the width of a type.
const (
	funcWeight  = 2048
	instrWeight = 1024
	blockWeight = 512
	sinkWeight  = 160
	edgeWeight  = 64
	paramWeight = 32
)

func weigh(m *ir.Module) (weight int) {
	width := func(v *ir.Value) int { return bits.Len(uint(v.Type().Bits())) }
	if triple := m.Header().Triple; triple != "" && triple != noMachine { // which may be no shorter
		weight++
	}
	for _, f := range m.Funcs() {
		if f.IsDecl() {
			continue
		}
		weight += funcWeight + blockWeight*len(f.Blocks())
		for _, param := range f.Params() {
			weight += paramWeight + width(param)
		}
		for v := range f.Instrs() {
			switch weight += width(v); {
			case isSink(v):
				weight += sinkWeight
			case v.Op().IsDivision() || v.Op().IsTerminator() && len(v.Blocks()) > 1:
				weight += instrWeight + sinkWeight + edgeWeight*len(v.Blocks())
			default:
				weight += instrWeight
			}
		}
	}
	return weight
}

// The names of the parameters that reductions add.
const (
	addedPrefix = "new."
	inputPrefix = addedPrefix + "in"
	sinkPrefix  = addedPrefix + "out"
)

// isSink reports whether v is a store that only keeps a value alive.
func isSink(v *ir.Value) bool {
	return v.Op() == ir.OpStore && v.Arg(1).Op() == ir.OpParam && strings.HasPrefix(v.Arg(1).Name(), sinkPrefix)
}

// HasSinks reports whether the state has such a store.
func (s *State) HasSinks() bool {
	return slices.ContainsFunc(s.module().Funcs(), func(f *ir.Func) bool { return anyInstr(f, isSink) })
}
