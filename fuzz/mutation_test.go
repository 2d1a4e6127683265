package fuzz

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/irsift/irsift/oracle"
)

func TestMutantsAreNewValidAndMostlyWellDefined(t *testing.T) {
	const programs = 200
	for _, spec := range []string{"embedded:opt", "embedded:amdgpu"} {
		target, conclusive, changed := targetOf(t, spec), 0, 0
		donor := seedOf(Generate(GenerateOptions{Target: target, Size: 100}))
		for n := range uint64(programs) {
			seed := seedOf(Generate(GenerateOptions{Target: target, Seed: n, Size: 40}))
			if seed == "" { // it has an alias, or is too long
				continue
			}
			c := mutant(target, seed, donor, n, "p.")
			if c == nil {
				t.Fatalf("%s: seed %d gives no valid mutant:\n%s", spec, n, seed)
			}
			if seedOf(c) != seed {
				changed++
			}
			switch v := target.Judge(t.Context(), c); {
			case v.IsFinding():
				t.Fatalf("%s\n%s", v.Title, c.Text())
			case v.Kind == oracle.Pass && 2*v.Compared >= v.Inputs:
				conclusive++
			}
		}
		if changed < programs*95/100 || conclusive < programs*90/100 {
			t.Errorf("%s: of %d, %d changed and %d are conclusive", spec, programs, changed, conclusive)
		}
	}
}

func TestVariationsAreWellDefined(t *testing.T) {
	for _, spec := range []string{"embedded:opt", "embedded:amdgpu", "embedded:dxil"} {
		target, b := targetOf(t, spec), &batch{End: 300, Varied: 1}
		for n := range uint64(60) { // the models are not for a GPU, as a user's files mostly are not
			b.Seeds = append(b.Seeds, seedOf(Generate(GenerateOptions{Target: embedded(t), Seed: n, Size: 60})))
		}
		if r := b.run(t.Context(), newTester(t.Context(), target, nil), new(oracle.Meter)); len(r.Findings) > 0 || r.Counts.Conclusive < 290 {
			t.Errorf("%s: %d findings, %+v", spec, len(r.Findings), r.Counts)
		}
	}
}

const usersFile = "\ufeff" + `target triple = "x86_64-unknown-linux-gnu"
%pair = type { i32, %inner }
%inner = type { i8 }
@table = internal constant [2 x %pair] zeroinitializer, comdat($table)
$table = comdat any

define internal i32 @helper(i32 %x) {
  %p = getelementptr [2 x %pair], ptr @table, i32 0, i32 1
  %v = load i32, ptr %p, !range !0
  %r = add i32 %v, %x
  ret i32 %r
}

define i32 @divide(i32 %x) "target-cpu"="znver1" {
  %h = call i32 @helper(i32 %x)
  %q = sdiv i32 %h, 8
  ret i32 %q
}

define i32 @crc(i32 %x) {
  %r = call i32 @llvm.x86.sse42.crc32.32.32(i32 %x, i32 1)
  store i32 %r, ptr null ; so that it can only be compiled
  ret i32 %r
}

define void @assembly() {
  call void asm "nop", ""()
  ret void
}

!0 = !{i32 0, i32 9}`

func TestACorpusIsMutated(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{"a.ll": strings.ReplaceAll(usersFile, "\n", "\r\n"), "broken.ll": "define", "notes.txt": ""} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c, err := ReadCorpus(t.Context(), []string{folder}, "")
	if err != nil || c.Files != 1 || len(c.Unread) != 1 || c.Functions() != 3 {
		t.Fatalf("%v: %+v", err, c)
	}
	if n := len(c.suited(targetOf(t, "embedded:amdgpu"))); n != 2 {
		t.Errorf("a backend is given %d functions, one of them with another's intrinsic", n)
	}
	target := embedded(t, "sdiv-to-shift")
	b := &batch{End: 40, Seeds: c.suited(target)}
	programs := b.programs(target)
	if slices.ContainsFunc(programs, func(p program) bool { return p.seed < 0 }) {
		t.Error("a mutant was invalid")
	}
	if r := b.run(t.Context(), newTester(t.Context(), target, nil), new(oracle.Meter)); len(r.Findings) == 0 || r.Counts.CrashOnly == 0 || !slices.Equal(r.Refused, []int{1}) {
		t.Errorf("%d findings from seeds %v: %+v", len(r.Findings), r.Refused, r.Counts)
	}
	if _, err := ReadCorpus(t.Context(), []string{t.TempDir()}, ""); err == nil {
		t.Error("an empty corpus is no error")
	}
}

func corpusOf(t *testing.T, src string) *Corpus {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "a.ll"), []byte(src), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := ReadCorpus(t.Context(), []string{folder}, "")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestABackendGetsNothingThatOptMustLower(t *testing.T) {
	c := corpusOf(t, `declare void @g()
declare i32 @llvm.ssa.copy.i32(i32)
declare i32 @llvm.ctpop.i32(i32)
define i32 @copy(i32 %x) { %r = call i32 @llvm.ssa.copy.i32(i32 %x)  ret i32 %r }
define void @bundle() { call void @g() [ "tag"(i32 1) ]  ret void }
define cc 11 void @erlang() { ret void }
define void @catches() personality ptr @g { ret void }
define i32 @plain(i32 %x) { %r = call i32 @llvm.ctpop.i32(i32 %x)  ret i32 %r }`)
	for target, want := range map[string]int{"embedded:opt": 5, "embedded:amdgpu": 1} {
		if got := len(c.suited(targetOf(t, target))); got != want {
			t.Errorf("%s gets %d functions, not %d", target, got, want)
		}
	}
}

func TestAVectorConstantExpressionIsSpliced(t *testing.T) {
	target := embedded(t)
	seed := corpusOf(t, `define <2 x i32> @f(<2 x i32> %x) {
  %r = add <2 x i32> %x, bitcast (i64 1 to <2 x i32>)
  ret <2 x i32> %r
}`).suited(target)[0]
	for number := range uint64(200) {
		if mutant(target, seed, seed, number, "") == nil {
			t.Errorf("mutant %d is invalid", number)
		}
	}
}

func TestSteeringMakesOnlyTheGuiltyFeatureRare(t *testing.T) {
	s := newSteering(400)
	for n := range 2000 {
		o := outcome{Features: []string{"common"}}
		if n%3 == 0 {
			o.Features = append(o.Features, "bystander")
		}
		if n%10 == 0 {
			o.Features, o.Failure = append(o.Features, "guilty"), "crash"
		}
		s.learn(o)
	}
	if shares := s.shares(); len(shares) != 1 || shares["guilty"] > 0.02 {
		t.Fatalf("%v", shares)
	}
	for range 10_000 {
		s.learn(outcome{Features: []string{"common"}})
	}
	if shares := s.shares(); len(shares) != 0 {
		t.Errorf("with the bug gone, %v", shares)
	}
}

func TestSteeringSparesFeaturesThatWouldNotHelp(t *testing.T) {
	s := newSteering(400)
	for n := range 4000 {
		o := outcome{Features: []string{"a", "b", "c"}[n%3 : n%3+1]}
		if n%10 == 0 {
			o.Failure = "crash"
		}
		s.learn(o)
	}
	if shares := s.shares(); len(shares) != 0 {
		t.Errorf("%v", shares)
	}
}

func TestAKnownBugStopsTakingPrograms(t *testing.T) {
	const cases = 3000
	target, unsteered := embedded(t, "inline-stale-phi"), 0
	for seed := range uint64(cases / 5) {
		if target.Judge(t.Context(), Generate(GenerateOptions{Target: target, Seed: seed})).IsFinding() {
			unsteered += 5
		}
	}
	hits := 0
	for _, f := range campaignOf(t.Context(), t, Options{Targets: []*oracle.Target{target}, Cases: cases, Seed: 1, Jobs: 1}).Findings {
		hits += f.Hits
	}
	if hits == 0 || 2*hits > unsteered {
		t.Errorf("%d hits, against about %d without steering", hits, unsteered)
	}
}

const promisingFile = `define i32 @f(ptr %p, i32 %x) !dbg !5 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !tbaa !0, !dbg !6
  %low = and i32 %x, 7
  %m = call noundef range(i32 0, 8) i32 @llvm.umin.i32(i32 %low, i32 %v)
  store i32 %m, ptr %p, !tbaa !0
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit, !llvm.loop !3
exit:
  ret i32 %m
}
declare i32 @llvm.umin.i32(i32, i32)
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = distinct !{!3, !6, !4}
!4 = !{!"llvm.loop.unroll.disable"}
!5 = distinct !DISubprogram(name: "f")
!6 = !DILocation(line: 1, scope: !5)`

func TestASeedKeepsItsPromisesAndAMutantHoldsThem(t *testing.T) {
	target := embedded(t)
	seed := corpusOf(t, promisingFile).suited(target)[0]
	for _, part := range []string{"!tbaa", `!"root"`, "range(i32 0, 8)", "llvm.loop.unroll.disable"} {
		if !strings.Contains(seed, part) || strings.Contains(seed, "!DI") {
			t.Fatalf("want %s and no debug information in:\n%s", part, seed)
		}
	}
	weakened := 0
	for n := range uint64(300) {
		c := mutant(target, seed, seed, n, "p.")
		if c == nil || !c.HasInputs() {
			continue
		}
		if !strings.Contains(string(c.Text()), "range(i32 0, 8)") {
			weakened++
		}
		for run := range c.Run(oracle.RunOptions{Steps: 1 << 12}) {
			if run.Undefined && run.At.Intrinsic() == "umin" && strings.Contains(run.Result, "range") {
				t.Fatalf("%s\n%s", run.Result, c.Text())
			}
		}
	}
	if weakened == 0 {
		t.Error("no mutation broke the range")
	}
}
