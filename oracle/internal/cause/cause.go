// Package cause says what a reduced case needs in order to fail, so that the cases of one bug
// are described alike, and those of two bugs are not.
//
// A reduction is itself the experiment: what is left of a program is what the bug needs. But it
// also leaves whatever carries the wrong value to where it is seen, and that varies from case to
// case. So only the most telling of what is left counts.
package cause

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Cause describes a reduced case.
type Cause struct {
	// Condition, if not empty, is what the failure needs besides its operations, such as "byval".
	Condition string
	// Change is what the compiler did, and Operations are those that it did it to.
	Change     string
	Operations []string
	// MakesPoison says that the output has an instruction that gives new poison, and does not only pass it on.
	MakesPoison bool
}

// Added starts an operation that a pass has made.
const Added = "+"

// The ranks of operations, by how much one says about a bug when it is left in its case.
const (
	scaffolding = iota
	carrier     // of a wrong value to where it is seen
	conversion
	common
	particular
)

var ranks = func() map[string]int {
	table := map[string]int{}
	for rank, names := range []string{
		scaffolding: `ret amdgcn.workitem.id.x dx.thread.id dx.thread.id.in.group dx.flattened.thread.id.in.group
			dx.resource.handlefrombinding dx.resource.load.rawbuffer dx.resource.store.rawbuffer`,
		carrier:    "alloca load store getelementptr br phi call extractvalue",
		conversion: "zext sext trunc bitcast extractelement insertelement insertvalue",
		common:     "add sub mul and or xor icmp select",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = rank
		}
	}
	return table
}()

func rankOf(operation string) int {
	if rank, listed := ranks[operation]; listed {
		return rank
	}
	return particular
}

// Of more than a few operations, most are there only because the case would not shrink.
const (
	few            = 3
	manyOperations = "many operations"
)

// operationName drops the types that a resource's intrinsics end in.
func operationName(v *ir.Value) string {
	name, _, _ := strings.Cut(cmp.Or(v.Intrinsic(), v.Op().String()), ".tdx.")
	return name
}

func operandsOf(v *ir.Value) []*ir.Value {
	if v.Op() == ir.OpCall {
		return v.CallArgs()
	}
	return v.Args()
}

func instructions(m *ir.Module) (all []*ir.Value) {
	for _, f := range m.Funcs() {
		all = slices.AppendSeq(all, f.Instrs())
	}
	return all
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
