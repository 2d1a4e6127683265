package shrink

import (
	"fmt"
	"slices"

	"github.com/irsift/irsift/reduce/internal/search"
)

// This file is the order of the reductions. A row is one step of the search: how its items are cut
// at first, after how many failed tests in a row it gives up, and the reductions whose items it pools.
// Rows that can remove much with few tests come first. The items of a pooled row are nearly all
// expected to go, so one test most often settles the whole row.

// Step is a step of the search over states.
type Step = search.Step[*State]

// Plan is the order of the steps.
type Plan struct {
	Survey  []Step // to find the functions that matter
	Opening []Step // to find the region that does
	Cycle   []Step // while they remove instructions
	Closing []Step // to tidy
	Naming  []Step // once, as it may add bytes
}

// Config shapes a plan.
type Config struct {
	Suspect  string // the function that the failure named
	Thorough bool   // tests are cheap
	// Enabled is given the names of a reduction.
	Enabled func(names []string) bool
	// Strict lets a bug in a reduction panic, where users only lose the candidate.
	Strict bool
}

type row struct {
	start    int
	patience int // unless thorough
	parts    []reduction
}

const (
	atOnce   = 1
	inHalves = 2
	// lone is as inHalves, for items of which one most often stays.
	lone   = 3
	singly = search.Singly
)

func all(parts ...reduction) []reduction { return parts }

func wholes(parts ...reduction) []reduction {
	for i, part := range parts {
		parts[i] = part.whole()
	}
	return parts
}

func survey(suspect string) []row {
	return []row{
		{atOnce, 0, all(otherFunctions(suspect))},
		{atOnce, 0, wholes(unusedSymbols, aliases, linkages, debugInfo)},
		{lone, 0, all(functionBodies)},
		{atOnce, 0, all(mainName)},
	}
}

var opening = []row{
	{singly, 0, all(isolated)},
	{atOnce, 0, all(branches.only(true))},
	{atOnce, 0, wholes(hoistBlocks.only(false))},
	{inHalves, 0, all(basicBlocks)},
	{inHalves, 0, all(instructions)},
	{atOnce, 0, wholes(parameters(false), results(false), attachments, namedMetadata, attributes, functionData, moduleData, flags, alignments, initialisers)},
}

var cycle = []row{
	{atOnce, 0, all(mergeBlocks)},
	{atOnce, 0, all(sinks)},
	{singly, 0, all(storesToReturns)},
	{singly, 0, all(earlyReturns.only(true))},
	{inHalves, 0, all(basicBlocks)},
	{singly, 0, all(branches, entryBlocks)},
	{inHalves, 0, all(instructions)},
	{singly, 0, all(forwards)},
	{singly, 0, all(toConstants)},
	{singly, 0, all(hoistBlocks)},
	{atOnce, 0, all(switchCases)},
	{singly, 0, all(inlines)},
	{lone, 0, all(functionBodies)},
}

var thoroughCycle = []row{
	{singly, 0, all(valuesToZero, toPoison)},
	{singly, 0, all(earlyReturns.only(false))},
}

var closing = []row{
	{atOnce, 0, all(globalsAlone)},
	{atOnce, 0, all(debugInfo)},
	{atOnce, 0, all(debugScopes)},
	{atOnce, 0, all(
		unusedSymbols, aliases, symbolKeywords, initialisers, functionData, moduleData, attachments, namedMetadata,
		attributes, bundles, atomics, flags, alignments, parameters(false), results(false), debugFields, locations,
	)},
	{atOnce, 0, all(tableMembers, tupleMembers, expressions)},
	{atOnce, 0, all(onlyMembers, tupleLinks)},
	{atOnce, 4, all(targetFeatures, declaredParameters, globalsToNull)},
	{atOnce, 2, all(narrowAggregates(1))},
	{atOnce, 2, all(narrowAggregates(2), narrowVectors(2), narrowInts(32))},
	{atOnce, 2, all(constantsToZero)},
	{atOnce, 1, all(constantsToOne, opcodes)},
	{atOnce, 1, all(results(true))},
	{atOnce, 3, all(parameters(true).only(false), constantsToPoison)},
	{atOnce, 1, all(parameters(false))},
}

var thoroughClosing = []row{
	{atOnce, 0, all(narrowVectors(4))},
	{atOnce, 0, all(narrowInts(8))},
}

var naming = row{atOnce, 0, all(nodeNumbers, localNames, symbolNames)}

// Names lists the names of the reductions.
func Names() (names []string) {
	for _, r := range slices.Concat(survey(""), opening, cycle, thoroughCycle, closing, thoroughClosing, []row{naming}) {
		for _, part := range r.parts {
			names = append(names, part.names...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// NewPlan returns the steps that a configuration asks for.
func NewPlan(config Config) Plan {
	p := Plan{Survey: config.steps(survey(config.Suspect)), Opening: config.steps(opening), Cycle: config.steps(cycle), Closing: config.steps(closing)}
	if config.Thorough {
		p.Cycle = append(p.Cycle, config.steps(thoroughCycle)...)
		p.Closing = append(p.Closing, config.steps(thoroughClosing)...)
	}
	for _, step := range config.steps([]row{naming}) {
		step.MayGrow = true
		p.Naming = append(p.Naming, step)
	}
	return p
}

func (config Config) steps(rows []row) (steps []Step) {
	for _, r := range rows {
		parts := keepIf(r.parts, func(part reduction) bool { return config.Enabled(part.names) })
		if config.Thorough {
			r.patience = 0
		}
		if len(parts) > 0 {
			steps = append(steps, Step{
				Name: parts[0].names[0], Start: r.start, Lone: r.start == lone, Patience: r.patience,
				List:  func(s *State) []offer { return listAll(s, parts) },
				Apply: func(s *State, items []item) *State { return config.applyAll(s, parts, items) },
			})
		}
	}
	return steps
}

func listAll(s *State, parts []reduction) (offers []offer) {
	for i, part := range parts {
		for _, o := range part.list(s) {
			o.Part = i
			offers = append(offers, o)
		}
	}
	return offers
}

func (config Config) applyAll(s *State, parts []reduction, items []item) (candidate *State) {
	defer func() {
		if r := recover(); r != nil && config.Strict {
			panic(fmt.Sprintf("%s: %v", parts[items[0].Part].names[0], r))
		}
	}()
	e := newEdit(s)
	for i, part := range parts {
		if own := keepIf(items, func(it item) bool { return it.Part == i }); len(own) > 0 {
			part.apply(e, own)
		}
	}
	return e.finish()
}
