package signal

import (
	"debug/elf"
	"slices"
	"sort"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/irsift/irsift/oracle/internal/crash"
)

// This file finds the code that a name stands for.
//
// A pass has no extent in a binary, and in a stripped one most of its functions have no names.
// So its code is taken to be its method run, and all that this leads to by direct calls of
// private functions in the same part, or of functions that few others call. That takes in the
// utility which does a pass's work, as for simplifycfg, and leaves out the analyses.

// mostCallers is how many functions may call a pass's helper. simplifyCFG has five callers in LLVM 22.
const mostCallers = 6

// focus is the blocks of a name.
type focus struct{ blocks []uint32 }

// FocusOnPass keeps count of the blocks of a pass. There are none if its class is not among the symbols.
func (m *Map) FocusOnPass(name string) {
	m.setFocus(name, func() []int { return m.helpersOf(m.functionsWith(func(s symbol) bool { return runsPass(s, name) })) })
}

// FocusOnFunctions keeps count of the blocks of the functions whose names have a text in
// them, and makes recordings note each program that enters one. It reports whether there are any.
func (m *Map) FocusOnFunctions(text string) bool {
	// A mangled name has each of its words as it is, so that few need be demangled.
	words := strings.Split(text, "::")
	longest := slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
	m.setFocus(text, func() []int {
		functions := m.functionsWith(func(s symbol) bool {
			return strings.Contains(s.name, longest) && strings.Contains(demangle.Filter(s.name, demangle.NoParams, demangle.NoTemplateParams), text)
		})
		for _, f := range functions {
			if block, found := m.blockAt(m.functions[f].start); found {
				m.entries[block] = append(m.entries[block], text)
			}
		}
		return functions
	})
	return m.Focus(text).Blocks > 0
}

// setFocus gives a name the blocks of some functions, once, and sees that each has its breakpoint.
func (m *Map) setFocus(name string, functions func() []int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.focuses[name] != nil {
		return
	}
	chosen := new(focus)
	for _, f := range functions() {
		start, _ := m.blockAt(m.functions[f].start)
		end, _ := m.blockAt(m.functions[f].end)
		for block := start; block < end; block++ {
			chosen.blocks = append(chosen.blocks, block)
			m.state[block] |= inFocus
			m.copy.bytes[m.blocks[block]] = breakpoint
		}
	}
	m.focuses[name] = chosen
}

// Focus returns the blocks of a name in focus, with those that this campaign has reached.
func (m *Map) Focus(name string) Part {
	m.mu.Lock()
	defer m.mu.Unlock()
	part := Part{Name: name}
	if f := m.focuses[name]; f != nil {
		part.Blocks = len(f.blocks)
		for _, block := range f.blocks {
			if m.state[block]&ranNow != 0 {
				part.Reached++
			}
		}
	}
	return part
}

// runsPass reports whether a symbol is the method run of a pass's class.
func runsPass(s symbol, pass string) bool {
	class, rest := scopeOf(s.name)
	return strings.HasPrefix(rest, "3runE") && namesPass(class, pass)
}

// namesPass reports whether LLVM means a pass by a class or a description. A pass that
// is not in our table, such as a new one, is mostly named after its class.
func namesPass(printed, pass string) bool {
	return crash.PassName(printed) == pass || strings.EqualFold(strings.TrimSuffix(printed, "Pass"), strings.ReplaceAll(pass, "-", ""))
}

// functionAt returns the number of the function that holds a place, or -1.
func (m *Map) functionAt(place uint32) int {
	f := sort.Search(len(m.functions), func(i int) bool { return m.functions[i].end > place })
	if f == len(m.functions) || m.functions[f].start > place {
		return -1
	}
	return f
}

func (m *Map) functionsWith(has func(symbol) bool) (functions []int) {
	for _, s := range m.symbols {
		if !has(s) {
			continue
		}
		if f := m.functionAt(s.at); f >= 0 {
			functions = append(functions, f)
		}
	}
	return slices.Compact(functions) // a function may have several names
}

// helpersOf returns the entry points of a pass with the rest of its code.
func (m *Map) helpersOf(entries []int) []int {
	if entries == nil {
		return nil
	}
	callers, lastCaller := map[uint32]int{}, map[uint32]int{}
	for f, callees := range m.callees {
		if m.partAt(m.functions[f].start) == other {
			continue
		}
		for _, callee := range callees {
			if lastCaller[callee] != f+1 {
				callers[callee]++
				lastCaller[callee] = f + 1
			}
		}
	}
	taken, exported := make([]bool, len(m.functions)), make([]bool, len(m.functions))
	for _, f := range m.functionsWith(func(s symbol) bool { return s.binding != elf.STB_LOCAL }) {
		exported[f] = true
	}
	for _, f := range entries {
		taken[f] = true
	}
	code := slices.Clone(entries)
	for next := 0; next < len(code); next++ {
		home := m.partAt(m.functions[code[next]].start)
		for _, callee := range m.callees[code[next]] {
			f, part := m.functionAt(callee), m.partAt(callee)
			if f < 0 || taken[f] || part != home && part != "utils" {
				continue
			}
			if callers[callee] <= mostCallers || !exported[f] && part == home {
				code, taken[f] = append(code, f), true
			}
		}
	}
	return code
}
