package corpus

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/irsift/irsift/oracle"
	"github.com/irsift/irsift/reduce"
)

// Sighting is one failing program as plain data, which may come from another machine.
type Sighting struct {
	Kind         oracle.Kind    `json:"kind"`
	Title        string         `json:"title"`
	Pass         string         `json:"pass,omitempty"`
	Signature    string         `json:"signature"`
	Failure      oracle.Failure `json:"failure,omitzero"`
	Target       string         `json:"target"`
	Faults       []string       `json:"faults,omitempty"`
	Version      string         `json:"version,omitempty"`
	Instructions int            `json:"instructions"`
	Evidence     Evidence       `json:"evidence"`
}

// source tells apart the compilers that can share a signature.
func (s Sighting) source() string { return digest(s.Target + "\n" + strings.Join(s.Faults, " ")) }

// Witness turns a target's findings into sightings.
type Witness struct {
	target  *oracle.Target
	version string
}

// NewWitness asks the target's compiler for its version.
func NewWitness(ctx context.Context, target *oracle.Target) Witness {
	return Witness{target, target.Version(ctx)}
}

// Of returns the witness of a variant of its target.
func (w Witness) Of(variant *oracle.Target) Witness { return Witness{variant, w.version} }

// Sight describes a finding.
func (w Witness) Sight(v oracle.Verdict) Sighting {
	if v.Kind == oracle.Hang && !w.target.InProcess() {
		v.Detail = fmt.Sprintf("It was stopped. As it was found, the case ran for the whole time limit of %v.\n%s", w.target.Timeout(), v.Detail)
	}
	return Sighting{
		Kind: v.Kind, Title: v.Title, Pass: v.Pass, Signature: v.Signature, Failure: v.Failure,
		Target: v.Case.Target, Faults: v.Case.Faults, Version: w.version, Instructions: v.Case.Module.NumInstrs(),
		Evidence: Evidence{Case: string(v.Case.Text()), Command: oracle.JoinCommand(w.target.CommandLine(v.Case)), Detail: v.Detail},
	}
}

// ReductionTime bounds the reduction of one finding. What it has by then is kept.
const ReductionTime = time.Minute

// Reduce reduces a finding, and describes the result. It returns nil if ctx ends
// or the reduction fails; the finding then waits for its next hit.
func (w Witness) Reduce(ctx context.Context, v oracle.Verdict) *Sighting {
	limited, cancel := context.WithTimeout(ctx, ReductionTime)
	defer cancel()
	v, err := reduce.Finding(limited, w.target, v, reduce.Options{})
	if err != nil && (ctx.Err() != nil || limited.Err() == nil) {
		return nil
	}
	s := w.Sight(v)
	if v.Kind == oracle.Miscompile {
		s.Evidence.Before, s.Evidence.After = w.target.AroundBadPass(ctx, v)
		s.Evidence.Program = w.program(ctx, v)
	}
	return &s
}

// program returns one that a machine is sure to get wrong once it is miscompiled, or "".
func (w Witness) program(ctx context.Context, v oracle.Verdict) string {
	if !w.target.Supports(oracle.TakesOptions) {
		return ""
	}
	args, _ := oracle.SplitCommand(v.Case.Target) // which has run
	target := w.target.WithArgs(args)
	check, err := target.SelfCheck(ctx, target.Judge(ctx, v.Case))
	if err != nil || !check.Certain || check.Commands == "" && !check.Native {
		return ""
	}
	return string(programText(string(v.Kind)+": "+v.Title, replay{Witness: w.Of(target), c: v.Case}, check))
}
