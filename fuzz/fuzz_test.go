package fuzz

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler"
	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
	"github.com/irsift/irsift/reduce"
)

func embedded(tb testing.TB, faults ...string) *oracle.Target {
	return targetOf(tb, "embedded:opt", faults...)
}

// targetWith returns the first embedded target that has a fault's pass.
func targetWith(tb testing.TB, fault compiler.Fault) *oracle.Target {
	return targetOf(tb, "embedded:"+cmp.Or(fault.Backend, "opt"), fault.Name)
}

func targetOf(tb testing.TB, spec string, faults ...string) *oracle.Target {
	target, err := oracle.NewTarget(tb.Context(), spec, oracle.Options{Faults: faults})
	if err != nil {
		tb.Fatal(err)
	}
	return target
}

func campaignOf(ctx context.Context, t *testing.T, options Options) Summary {
	var err error
	if options.DB, err = corpus.Create(filepath.Join(t.TempDir(), "db")); err != nil {
		t.Fatal(err)
	}
	s, err := Run(ctx, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestHealthyCompilerGivesNoFinding(t *testing.T) {
	for spec, cases := range map[string]int{"opt": 2000, "amdgpu": 500, "amdgpu:gfx803": 200, "amdgpu:gfx810:none": 200, "dxil": 300, "dxil:none": 200} {
		s := campaignOf(t.Context(), t, Options{Targets: []*oracle.Target{targetOf(t, "embedded:"+spec)}, Cases: cases, Seed: 1})
		if s.Cases != cases || s.Conclusive < cases*98/100 || len(s.Findings) > 0 {
			t.Errorf("%s: %+v", spec, s)
		}
	}
}

func TestEachFaultIsFoundReducedAndReplayed(t *testing.T) {
	const mostCases, mostInstrs = 20_000, 20
	for _, fault := range compiler.Faults() {
		t.Run(fault.Name, func(t *testing.T) {
			t.Parallel()
			target := targetWith(t, fault)
			var v oracle.Verdict
			for seed := uint64(1); !v.IsFinding(); seed++ {
				if v = target.Judge(t.Context(), Generate(GenerateOptions{Target: target, Seed: seed})); seed > mostCases {
					t.Fatal("not found")
				}
			}
			v, err := reduce.Finding(t.Context(), target, v, reduce.Options{})
			sharesFolder := fault.Pass == "constprop" && v.Pass == "instcombine" // which then has the fault too
			if err != nil || v.Pass != fault.Pass && !sharesFolder || v.Case.Module.NumInstrs() > mostInstrs {
				t.Fatalf("%v: %s\n%s", err, v.Title, v.Case.Text())
			}
			c, err := oracle.ParseCase(text.Source{Text: string(v.Case.Text())})
			if err != nil {
				t.Fatal(err)
			}
			for faults, want := range map[string]bool{fault.Name: true, "": false} {
				replay, err := oracle.NewTarget(t.Context(), c.Target, oracle.Options{Faults: strings.Fields(faults)})
				if err != nil || replay.Judge(t.Context(), c).IsFinding() != want {
					t.Errorf("with faults %q: %v\n%s", faults, err, c.Text())
				}
			}
		})
	}
}

// A reduction used to end at whichever fault had the smallest case.
func TestReductionKeepsToTheFirstBadPass(t *testing.T) {
	target := embedded(t, "gep-fold-struct", "dse-partial-overwrite", "sroa-overlap")
	for seed, found := uint64(1), 0; found < 8; seed++ {
		v := target.Blame(t.Context(), target.Judge(t.Context(), Generate(GenerateOptions{Target: target, Seed: seed})))
		if !v.IsFinding() {
			continue
		}
		found++
		if reduced, err := reduce.Finding(t.Context(), target, v, reduce.Options{}); err != nil || reduced.Pass != v.Pass {
			t.Errorf("seed %d: %s becomes %s: %v", seed, v.Title, reduced.Title, err)
		}
	}
}

func TestHitsAreCountedButFewAreReduced(t *testing.T) {
	// A hang is reduced once. A miscompile may hide another bug, and is reduced ever more seldom.
	for fault, mostReductions := range map[string]int{"combine-loop": 1, "gep-fold-struct": 50} {
		announced := 0
		s := campaignOf(t.Context(), t, Options{
			Targets: []*oracle.Target{embedded(t, fault)}, Cases: 600, Seed: 1, Jobs: 1, Found: func(corpus.Finding, bool) { announced++ },
		})
		hits := 0
		for _, f := range s.Findings {
			hits += f.Hits
		}
		if s.Reductions == 0 || s.Reductions > mostReductions || hits < 3*s.Reductions || announced != len(s.Findings) || len(s.New) != announced {
			t.Errorf("%s: %d hits, %d reductions, %d announced, %d new", fault, hits, s.Reductions, announced, len(s.New))
		}
	}
}

func TestAPanicOfOursIsCountedAndIsNoFinding(t *testing.T) {
	broken := tester{} // with no target
	r := broken.do(t.Context(), task{Batch: &batch{End: 5}})
	if sum(r.Counts.InternalErrors) != 5 || sum(r.Counts.Inconclusive) != 5 || r.Findings != nil {
		t.Errorf("%+v", r)
	}
	target, counts := targetOf(t, "filter:cat"), Counts{}
	headless := &oracle.Case{} // with no module
	counts.count(target, headless, target.Judge(t.Context(), headless))
	if sum(counts.InternalErrors) != 1 {
		t.Errorf("%+v", counts)
	}
}

func TestCancellingEndsACampaign(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := campaignOf(ctx, t, Options{Targets: []*oracle.Target{embedded(t, "all")}, Found: func(corpus.Finding, bool) { cancel() }})
	if len(s.Findings) == 0 {
		t.Errorf("%+v", s)
	}
}

func TestGeneratorCoversTheOperations(t *testing.T) {
	target, seen := embedded(t), map[ir.Op]bool{}
	for seed := range uint64(400) {
		c := Generate(GenerateOptions{Target: target, Seed: seed})
		if again := Generate(GenerateOptions{Target: target, Seed: seed}); string(again.Text()) != string(c.Text()) {
			t.Fatalf("seed %d gives two cases", seed)
		}
		for _, f := range c.Module.Funcs() {
			for v := range f.Instrs() {
				seen[v.Op()] = true
			}
		}
	}
	for op := ir.OpAdd; op <= ir.OpStore; op++ {
		if leftOut := op == ir.OpPtrToAddr || op == ir.OpIntToPtr || op == ir.OpAddrSpaceCast; !seen[op] && !leftOut {
			t.Errorf("no %s", op)
		}
	}
}
