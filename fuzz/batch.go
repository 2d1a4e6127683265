package fuzz

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/fuzz/internal/cases"
	"github.com/irsift/irsift/oracle"
)

// batch is the programs of a campaign from First up to End.
type batch struct {
	Seed  uint64 `json:"seed"`
	First int    `json:"first"`
	End   int    `json:"end"`
	// Known has the keys of findings whose hits need no evidence.
	Known []string `json:"known,omitempty"`
	// Hangs has the signatures of those that are known.
	Hangs []string `json:"hangs,omitempty"`
	// Allowed has the share of programs that may use a feature, where that is not all.
	Allowed map[string]float64 `json:"allowed,omitempty"`
	// Seeds, if any, give the programs: variations for the share that is Varied, else mutants.
	Seeds  []string `json:"seeds,omitempty"`
	Varied float64  `json:"varied,omitempty"`
	// Keeps asks for the programs that reach something new.
	Keeps bool `json:"keeps,omitempty"`
	// WantsExamples asks for some programs on which these names in focus act.
	WantsExamples []string `json:"wants_examples,omitempty"`
	// Each fresh program is the one of so many Candidates whose features weigh most in Favoured.
	Favoured   map[string]float64 `json:"favoured,omitempty"`
	Candidates int                `json:"candidates,omitempty"`
	// Variant, if not zero, chooses the options of a mix.
	Variant uint64 `json:"variant,omitempty"`

	source   source
	aim      *aim      // that it was made for, or nil
	examples *examples // that gave it its seeds, or nil
}

// program is a case with where it came from.
type program struct {
	*oracle.Case
	features []string // unless it is a mutant
	seed     int      // or -1
	isMutant bool
}

// seed returns "" for a number that is none, as a worker may send any.
func (b *batch) seed(i int) string {
	if i < 0 || i >= len(b.Seeds) {
		return ""
	}
	return b.Seeds[i]
}

func (b *batch) number(n int) uint64 { return rand.NewPCG(b.Seed, uint64(n)).Uint64() }

func (b *batch) programs(target *oracle.Target) (list []program) {
	declared, models := declarations{}, modelsOf(target, b.Seeds)
	prefix := func() string {
		if !target.Batches() {
			return ""
		}
		return "c" + strconv.Itoa(len(list)) + "."
	}
	for n := b.First; n < b.End; n++ {
		random, options, parent := rand.New(rand.NewPCG(b.number(n), 1)), cases.Options{Target: target}, -1
		options.Candidates, options.Score = b.Candidates, func(features []string) float64 { return score(b.Favoured, features) - goodOdds }
		if len(b.Seeds) > 0 {
			seed, donor := random.IntN(len(b.Seeds)), random.IntN(len(b.Seeds))
			if models[seed] != nil && random.Float64() < b.Varied {
				options.Model, options.Donor, parent = models[seed], cmp.Or(models[donor], models[seed]), seed
			} else if c := mutant(target, b.Seeds[seed], b.Seeds[donor], b.number(n), prefix()); c != nil && (!target.Batches() || declared.admit(c.Module)) {
				list = append(list, program{Case: c, seed: seed, isMutant: true})
				continue
			}
		}
		generate := func(seed uint64, crashOnly bool) {
			options.Seed, options.Prefix, options.Avoid, options.CrashOnly = seed, prefix(), b.avoider(random), crashOnly
			c, features := cases.Generate(options)
			list = append(list, program{Case: c, features: features, seed: parent})
		}
		// Where results are compared, the others come on top of the cases that were asked for.
		generate(b.number(n), !target.Compares() && random.IntN(crashOnlyOneIn) == 0)
		if target.Compares() && target.Supports(oracle.CompilesAllIR) && random.IntN(extraCrashOnlyOneIn) == 0 {
			generate(random.Uint64(), true)
		}
	}
	return list
}

// avoider decides for one program which features it does without.
func (b *batch) avoider(random *rand.Rand) func(feature string) bool {
	if len(b.Allowed) == 0 {
		return nil
	}
	decided := map[string]bool{}
	return func(feature string) bool {
		share, steered := b.Allowed[feature]
		if _, known := decided[feature]; steered && !known {
			decided[feature] = random.Float64() >= share
		}
		return decided[feature]
	}
}

func (b *batch) run(ctx context.Context, base tester, meter *oracle.Meter) (r result) {
	variant := cmp.Or(b.Variant, ^b.number(b.First))
	t := base.variant(ctx, variant)
	if t.target != base.target {
		r.Variant = variant
	}
	t.target.KnowHangs(b.Hangs...)
	programs := b.programs(t.target)
	all := make([]*oracle.Case, len(programs))
	for i, p := range programs {
		all[i] = p.Case
	}
	verdicts := t.target.JudgeAll(ctx, all)
	if mayBeBroken(verdicts) {
		r.Broken = base.check(ctx)
	}
	balance := make([]int, len(b.Seeds)) // mutants that failed, less those that did not
	for i, v := range verdicts {
		p := programs[i]
		o := outcome{Features: p.features}
		if r.Broken != "" && !v.Compiled {
			v = oracle.Verdict{Kind: oracle.Inconclusive, Title: "the compiler has stopped working"}
		}
		switch {
		case v.IsFinding():
			v = t.target.Blame(meter.For(ctx, blaming), v)
			r.Findings, o.Failure = append(r.Findings, b.describe(base, t, v, variant)), v.Signature
		case ctx.Err() != nil:
			continue // it may have been cut short
		case v.Kind == oracle.Inconclusive:
			o.Failure = cmp.Or(v.Signature, v.Title) // it has one if the baseline shares it
		case costsOf(t.target).feedback:
			o.IsNew = b.noteReach(t, &r, p, v)
		}
		if v.Trace != nil {
			o.Watched, o.Acted = true, v.Trace.Acted
			b.noteActs(&r, p, v)
		}
		r.Cost += programCost + p.Module.NumInstrs()
		r.Counts.count(t.target, p.Case, v)
		if v.Compiled {
			r.Compiled++
		} else if v.InternalError == "" {
			r.NotCompiled++
		}
		if !p.isMutant {
			r.Outcomes = append(r.Outcomes, o)
		} else if o.Failure != "" {
			balance[p.seed]++
		} else {
			balance[p.seed]--
		}
	}
	for seed, n := range balance {
		if n > 1 {
			r.Refused = append(r.Refused, seed)
		}
	}
	return r
}

// mayBeBroken reports whether to try the compiler on a trivial module. One that broke during
// a batch has failed on its last program, or has been blamed for a crash.
func mayBeBroken(verdicts []oracle.Verdict) bool {
	crashed := slices.ContainsFunc(verdicts, func(v oracle.Verdict) bool { return v.IsFinding() && !v.Compiled })
	return crashed || len(verdicts) > 0 && !verdicts[len(verdicts)-1].Compiled
}

func (b *batch) describe(base, t tester, v oracle.Verdict, variant uint64) found {
	f := found{Sighting: t.witness.Sight(v), Variant: variant, verdict: v}
	if t.target != base.target {
		f.Evidence.Mix, f.Evidence.Variant = base.target.String(), variant
	}
	if slices.Contains(b.Known, f.key()) {
		f.Evidence = corpus.Evidence{}
	}
	return f
}
