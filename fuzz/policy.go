package fuzz

import (
	"time"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// This file is a campaign's policy: every number that decides how it spends its time.
//
// A campaign repeats four steps. It picks the target whose clock is behind. It plans a batch
// for that, of fresh programs or of changed seeds, avoiding features that lead to known failures.
// It judges the batch, and keeps the programs that reach something new as seeds. And it files
// what failed, and reduces some of it.

// What a batch is made of.
const (
	// batchSize spreads the cost of starting a tool, which is that of about five programs.
	batchSize = 64
	// seedsPerBatch bounds the size of a task that travels to a worker.
	seedsPerBatch = 12
	// One batch in so many comes from the user's corpus, and of the rest, from kept programs.
	// Fresh programs must go on, as seeds only vary what has been seen.
	corpusOneIn, keptOneIn = 2, 2
	// These shares of a seed's offspring are small variations, and the rest whole mutants. A kept
	// program's mutants mostly repeat it; a user's function is there to be tried as a whole.
	corpusVaried, keptVaried = 1.0 / 4, 7.0 / 8
	// One of a user's functions in so many is tried unchanged.
	unchangedOneIn = 8
	// Programs that cannot be compared come on top of one case in so many. Where nothing
	// is compared they lose nothing, and are one program in so many.
	extraCrashOnlyOneIn, crashOnlyOneIn = 8, 3
)

// Which programs are kept as seeds.
const (
	// warmUp is a number of programs. Before it, most forms are new only because the
	// campaign is: they tell no good program from another, and must not empty the pool.
	warmUp = 2000
	// leastPool is how many kept programs it takes for a batch's seeds to differ.
	leastPool = 2 * seedsPerBatch
	// mostKeptPerBatch bounds the size of a result.
	mostKeptPerBatch = 16
	// A seed is the most promising of itself and so many rivals, so that every one keeps a chance.
	rivals = 8
)

// How batches are shared among the sources where there is coverage; see [yields].
const (
	// One batch in so many comes from any source, so that a change in its yield is noticed.
	anySourceOneIn = 8
	// A program costs as much as so many instructions, besides its own.
	programCost = 25
	// usualCost is about that of a batch.
	usualCost = batchSize * 100
	// What is new comes in bursts, so that a shorter yieldMemory would say little.
	yieldMemory = 30 * usualCost
	// variantCandidates is how many sets of options are drawn for a mix's batch; see [optionYields].
	variantCandidates = 16
	// One batch of kept programs in so many has the options under which they were new. A mix gains more from others.
	sameOptionsOneIn = 4
	// formGain is what a new form is worth, where a new block is worth 1.
	formGain = 0.1
	// noveltyCandidates is how many programs are generated for one that is favoured.
	noveltyCandidates = 6
	// One of a user's seeds in so many is one that has just reached new blocks, of the latest mostFertile.
	fertileOneIn, mostFertile = 2, 1000
)

// How features are learnt; see [predictor].
const (
	learningRate  = 0.3
	goodOdds      = 0.5    // as a logarithm: a candidate with this chance of 62% ends the search
	featureMemory = 2000.0 // programs
	mostFeatures  = 4000   // bounds memory, as a worker may name any
)

// How a focus is made to act; see [aim].
const (
	// focusGoal is the share of programs that it should act on. To ask for more would narrow them.
	focusGoal = 0.6
	// focusMemory is the number of programs over which that is measured.
	focusMemory = 8 * batchSize
	// One batch in so many is made without regard to it, and may show another way to make it act.
	unfocusedOneIn = 8
	// One of its batches in so many has other options of a mix than those under which it has acted.
	otherOptionsOneIn = 4
	// At least this share of its batches is fresh, and brings new examples.
	leastFreshForFocus = 0.2
	// focusCandidates is how many programs are generated for one that is made for it.
	focusCandidates = 12
	// It keeps so many programs that it acted on from each of the latest mostExamples batches that had any.
	examplesPerBatch, mostExamples = 6, 50
	// Those that are mutated have borne that best, among themselves and so many rivals.
	exampleRivals = 2
	// leastFocusWeight is the share of its time that a target keeps if the focus never acts there.
	leastFocusWeight = 0.01
)

// How known failures are avoided; see [steering].
const (
	freeHits     = 3    // of a failure, before which no feature stands out
	penalty      = 0.75 // on a feature's share, for each further hit
	leastLift    = 3    // how much likelier a feature must make a failure to be worth avoiding
	leastAllowed = 0.01 // of programs keep a feature, so that a fix is noticed
	mostFailures = 2000 // are told apart, which bounds memory
)

// How time is shared among targets; see [guide.charge].
const (
	// comparedWeight favours a target whose results are compared, as it can show miscompiles too.
	comparedWeight = 2
	// Each new failure adds to a target's share, up to mostGain times. The gain has
	// fallen to about a third after payoffMemory of the target's own time.
	payoffPerFailure, mostGain = 0.5, 4
	payoffMemory               = 3 * time.Minute
	// A target is charged so much before its batch, so that the next job takes another.
	advanceCharge = 100 * time.Millisecond
)

// When findings are reduced and saved.
const (
	// lastStretch is the end of a campaign's time, in which up to mostPostponed slow reductions of each urgency
	// wait until it is over. Two of them could take all of a short campaign.
	lastStretch, mostPostponed = 30 * time.Second, 64
	// reductionShare is the most that slow reductions get of the time for generation. The rest wait.
	reductionShare = 0.5
	// A deadline keeps one part in deadlineShare for reductions, and as much up to timeToSave for the end.
	deadlineShare, timeToSave = 10, 3 * time.Second
	// lastBatchGrace is how long a batch may go on after that time, beyond the one run of the compiler that shows a hang.
	// It is enough to halve a batch that hangs down to one program.
	lastBatchGrace = 20 * time.Second
	// slowBatch is after how long progress says that no batch has ended.
	slowBatch = 10 * time.Second
	// mostResumed bounds the reductions that a campaign takes over from earlier ones.
	mostResumed = 16
	// lastResult is how long after the time for generation a worker's last reduction can end.
	lastResult = 2*corpus.ReductionTime + 10*time.Second
	// saveInterval bounds how many of a run's hits a kill can lose. It loses no finding.
	saveInterval = 5 * time.Second
)

// When a compiler is given up; see [account].
const (
	// mostRefusedInARow leaves steering the time to learn what a compiler cannot read.
	mostRefusedInARow = 2000
	// leastRefused programs, with none compiled, are no chance among several targets.
	leastRefused = 16
)

// costs is the part of the policy that depends on what one run of a compiler costs.
type costs struct {
	// toleratedOneIn says in how many programs a known failure may take one.
	toleratedOneIn float64
	// gapGrowth is the factor by which the hits between two reductions of a vague failure grow, and
	// familiarGrowth, if not zero, that for the hits that look like a reduced case; see [pace].
	gapGrowth, familiarGrowth float64
	// feedback says that to read the output for new forms pays, and postpones that reductions are slow.
	feedback, postpones bool
}

func costsOf(target *oracle.Target) costs {
	if target.InProcess() { // a hit costs only its program, and a reduction a fraction of a second
		return costs{toleratedOneIn: 60, gapGrowth: 1.4}
	}
	// A hit costs several runs to narrow its batch, and a reduction seconds.
	return costs{toleratedOneIn: 1000, gapGrowth: 1.7, familiarGrowth: 3, feedback: true, postpones: true}
}
