package compiler

import (
	"fmt"
	"slices"

	"github.com/irsift/irsift/compiler/internal/opt"
)

// Fault is a realistic bug that can be switched on, to see irsift find it.
type Fault struct {
	Name string
	Pass string
	Bug  string
}

var faults = [...]Fault{
	opt.InlineStalePhi:      {"inline-stale-phi", "inline", "phis after a split block still name its first half; the IR is invalid"},
	opt.GEPFoldStruct:       {"gep-fold-struct", "gepcanon", "gep %p, 0, 1 folds to %p because only the first index is looked at"},
	opt.GEPMergeInBounds:    {"gep-merge-inbounds", "gepcanon", "two merged GEPs are inbounds if the outer one was; only poison shows it"},
	opt.SROAOverlap:         {"sroa-overlap", "sroa", "slices of an alloca that overlap become separate variables"},
	opt.FoldSRemSign:        {"fold-srem-sign", "constprop", "srem is folded with the sign of a modulus"},
	opt.SelectMaskedLoad:    {"select-masked-load", "instcombine", "a select with a scalar condition is merged into a masked load; a type assertion fails"},
	opt.SelectToAnd:         {"select-to-and", "instcombine", "select c, x, false becomes and c, x; only poison shows it"},
	opt.ReassociateKeepsNSW: {"reassociate-keeps-nsw", "instcombine", "(x + a) + b keeps the outer nsw; only poison shows it"},
	opt.SDivToShift:         {"sdiv-to-shift", "instcombine", "sdiv by a power of two becomes ashr though it is not exact"},
	opt.CombineLoop:         {"combine-loop", "instcombine", "two rules undo each other on an add of the least integer; the pass hangs"},
	opt.SpeculateStore:      {"speculate-store", "simplifycfg", "a store is taken for cheap and moved out of its branch"},
	opt.CSEKeepsFlags:       {"cse-keeps-flags", "cse", "the surviving instruction keeps flags that the other lacked; only poison shows it"},
	opt.ForwardPastCall:     {"forward-past-call", "cse", "a stored value is forwarded past a call that overwrites it"},
	opt.HoistDivision:       {"hoist-division", "licm", "a division is hoisted out of the branch that guards it"},
	opt.DSEPartial:          {"dse-partial-overwrite", "dse", "a store is deleted though the later one covers only its start"},
	opt.DCEMaskedStore:      {"dce-masked-store", "dce", "a masked store is taken for free of effects"},
}

// Faults lists the faults.
func Faults() []Fault { return slices.Clone(faults[:]) }

func faultSet(names []string) (set opt.FaultSet, err error) {
	for _, name := range names {
		i := slices.IndexFunc(faults[:], func(f Fault) bool { return f.Name == name })
		switch {
		case name == "all":
			set = ^opt.FaultSet(0)
		case i < 0:
			return 0, fmt.Errorf("there is no fault %q; 'irsift faults' lists them", name)
		default:
			set |= 1 << i
		}
	}
	return set, nil
}
