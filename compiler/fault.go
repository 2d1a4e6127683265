package compiler

import (
	"fmt"
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
)

// Fault is a realistic bug that can be switched on, to see irsift find it.
type Fault struct {
	Name string
	Pass string // of the optimiser, or a stage of a backend
	Bug  string
	// Backend is the first of [Backends] with that stage, or empty for the optimiser.
	Backend string
}

// Faults lists the faults.
func Faults() (list []Fault) {
	for _, row := range fault.Table {
		f := Fault{Name: row.Name, Pass: row.Pass, Bug: row.Bug}
		if i := slices.IndexFunc(Backends(), func(name string) bool { return slices.Contains(names(backends[name].stages), f.Pass) }); i >= 0 && !slices.Contains(names(optimiser), f.Pass) {
			f.Backend = Backends()[i]
		}
		list = append(list, f)
	}
	return list
}

func faultSet(names []string) (set fault.Set, err error) {
	for _, name := range names {
		i := slices.IndexFunc(fault.Table[:], func(row fault.Row) bool { return row.Name == name })
		switch {
		case name == "all":
			set = ^fault.Set(0)
		case i < 0:
			return 0, fmt.Errorf("there is no fault %q; 'irsift faults' lists them", name)
		default:
			set |= 1 << i
		}
	}
	return set, nil
}
