package fuzz

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"
	"time"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// task is a piece of a campaign's work on one target: a batch, or else a finding to
// reduce. It and its result travel as JSON, so only exported fields reach a worker.
// It names no command: the queue that it is in stands for the target.
type task struct {
	Campaign string   `json:"campaign"`
	ID       int      `json:"id"`
	Faults   []string `json:"faults,omitempty"`
	// Focus and NoCoverage are the campaign's.
	Focus      []string `json:"focus,omitempty"`
	NoCoverage bool     `json:"no_coverage,omitempty"`
	Batch      *batch   `json:"batch,omitempty"`
	Reduce     *found   `json:"reduce,omitempty"`
}

// result is what came of a task.
type result struct {
	Task   int    `json:"task"`
	Counts Counts `json:"counts"`
	// Compiled counts the programs that gave an output, and NotCompiled those that did not.
	Compiled    int `json:"compiled,omitempty"`
	NotCompiled int `json:"not_compiled,omitempty"`
	// Broken, if not empty, says how the compiler now fails on a trivial module.
	Broken   string    `json:"broken,omitempty"`
	Findings []found   `json:"findings,omitempty"`
	Outcomes []outcome `json:"outcomes,omitempty"`
	// Refused numbers the seeds whose mutants mostly failed or were declined.
	Refused []int `json:"refused,omitempty"`
	// Reached has what the tester had not seen before, and Kept some programs that got there.
	Reached []uint32 `json:"reached,omitempty"`
	Kept    []novel  `json:"kept,omitempty"`
	// Gain measures what was new, and Cost the batch, in instructions. Fertile numbers the seeds whose offspring reached new blocks.
	Gain    float64 `json:"gain,omitempty"`
	Cost    int     `json:"cost,omitempty"`
	Fertile []int   `json:"fertile,omitempty"`
	// Variant is the seed of a mix's options, and zero for another target.
	Variant uint64 `json:"variant,omitempty"`
	// Watched counts the programs of which it was seen what acted on them. Acted counts
	// those, and Examples has some as seeds, by the name in focus.
	Watched  int                 `json:"watched,omitempty"`
	Acted    map[string]int      `json:"acted,omitempty"`
	Examples map[string][]string `json:"examples,omitempty"`
	// A worker reports Blocks of its Build that have run since its last result.
	Build  string   `json:"build,omitempty"`
	Blocks []uint32 `json:"blocks,omitempty"`
	// Reduced is nil if a reduction gave nothing.
	Reduced *corpus.Sighting `json:"reduced,omitempty"`
	// A worker reports the CPU time that it has used since its last result.
	OwnCPU  time.Duration `json:"own_cpu,omitempty"`
	ToolCPU time.Duration `json:"tool_cpu,omitempty"`
}

// novel is a program worth keeping, and the number of its seed, or -1.
type novel struct {
	corpus.Kept
	Seed int `json:"seed"`
}

// found is a failing program. Its verdict does not leave the process.
type found struct {
	corpus.Sighting
	Variant uint64 `json:"variant,omitempty"` // of the target
	// IsRepeat says that the campaign has met its signature before.
	IsRepeat bool `json:"repeat,omitempty"`
	verdict  oracle.Verdict
}

// What a task runs tools for, besides what [oracle.Meter] names.
const (
	probing         = "probing" // options, and whether the compiler still works
	blaming         = "blaming"
	reducing        = "reducing"
	reducingRepeats = "reducing repeats"
)

func (f found) purpose() string {
	if f.IsRepeat {
		return reducingRepeats
	}
	return reducing
}

// key is short, and the same for the hits that the database need only count.
func (f found) key() string { return digest(f.Signature + "\n" + f.Target + "\n" + f.Version) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// tester does tasks on one target.
type tester struct {
	target   *oracle.Target
	witness  corpus.Witness
	reached  *sync.Map        // of uint32
	coverage *oracle.Coverage // or nil
}

func newTester(ctx context.Context, target *oracle.Target, coverage *oracle.Coverage) tester {
	return tester{target, corpus.NewWitness(ctx, target), new(sync.Map), coverage}
}

func (t tester) variant(ctx context.Context, seed uint64) tester {
	t.target = t.target.Variant(ctx, seed)
	t.witness = t.witness.Of(t.target)
	return t
}

// do survives a bug of irsift's own, which costs the task and is no finding.
func (t tester) do(ctx context.Context, work task) (r result) {
	meter := new(oracle.Meter)
	defer func() { r.Counts.ToolCPU, r.Counts.Processes = meter.Read() }()
	defer func() {
		if problem := recover(); problem != nil {
			message := fmt.Sprint("internal error: ", problem)
			r = work.wasted(message)
			tally(&r.Counts.InternalErrors, message, max(r.Counts.Cases, 1))
		}
	}()
	if work.Batch != nil {
		return work.Batch.run(meter.For(ctx, probing), t, meter)
	}
	ctx = meter.For(ctx, work.Reduce.purpose())
	reduced := t.variant(ctx, work.Reduce.Variant).reduce(ctx, *work.Reduce)
	if broken := t.check(ctx); broken != "" { // it has refused every candidate
		return result{Broken: broken}
	}
	return result{Reduced: reduced}
}

// check says how the compiler has stopped working, or returns "".
func (t tester) check(ctx context.Context) string {
	if err := t.target.Check(ctx); err != nil && ctx.Err() == nil {
		return err.Error()
	}
	return ""
}

func (t tester) reduce(ctx context.Context, f found) *corpus.Sighting {
	f, shows := t.meetAgain(ctx, f)
	if !shows {
		return nil
	}
	return t.witness.Reduce(ctx, f.verdict)
}

// meetAgain gives a verdict to a failure that has come as text. Another machine's or night's compiler may fail in another way, or not at all.
func (t tester) meetAgain(ctx context.Context, f found) (again found, shows bool) {
	if f.verdict.IsFinding() {
		return f, true
	}
	c, err := oracle.ParseCase(text.Source{Text: f.Evidence.Case})
	if err != nil || verify.Module(c.Module) != nil {
		return f, false
	}
	v := t.target.Blame(ctx, t.target.Judge(ctx, c))
	if !v.IsFinding() || v.Signature != f.Signature {
		return f, false
	}
	return found{Sighting: t.witness.Sight(v), Variant: f.Variant, verdict: v}, true
}

// wasted is the result of a task that was not done.
func (t task) wasted(reason string) result {
	if t.Batch == nil {
		return result{}
	}
	programs := t.Batch.End - t.Batch.First
	return result{Counts: Counts{Cases: programs, Inconclusive: map[string]int{reason: programs}}}
}
