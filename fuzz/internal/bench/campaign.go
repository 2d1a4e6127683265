package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/irsift/irsift/fuzz"
)

// campaign starts from an empty database, so it pays for reducing what it finds.
func (b *bench) campaign(ctx context.Context, target string, jobs int) (s fuzz.Summary, err error) {
	db := filepath.Join(b.dir, "bench.db")
	defer os.Remove(db)
	u, err := b.run(ctx, command(b.irsift, "fuzz", "--target", target, "--time", b.time.String(), "--jobs", strconv.Itoa(jobs),
		"--seed", "1", "--db", db, "--json"))
	if json.Unmarshal(u.stdout, &s) != nil || s.Conclusive == 0 {
		return s, fmt.Errorf("the campaign judged nothing: %w", err)
	}
	return s, nil // a finding sets the status, and is no error here
}

// stressRate returns the instructions per CPU second of "llvm-stress -size 100 | opt -O2".
func (b *bench) stressRate(ctx context.Context) (float64, error) {
	var count, seconds float64
	for seed, start := 1, time.Now(); seed == 1 || time.Since(start) < b.time/4; seed++ {
		stress, err := b.run(ctx, command(b.tool("llvm-stress"), "-size", "100", "-seed", strconv.Itoa(seed)))
		if err != nil {
			return 0, err
		}
		opt, err := b.run(ctx, process{args: []string{b.tool("opt"), "-O2"}, stdin: stress.stdout, discard: true})
		if err != nil && !ended(err) {
			return 0, err
		}
		count, seconds = count+float64(instructions(stress.stdout)), seconds+stress.seconds+opt.seconds
	}
	return count / seconds, nil
}

// againstStress runs the peer before and after, as a shared machine's speed drifts.
func (b *bench) againstStress(ctx context.Context, target string, must, aim float64) (figure, fuzz.Summary, error) {
	before, err := b.stressRate(ctx)
	if err != nil {
		return figure{}, fuzz.Summary{}, err
	}
	s, err := b.campaign(ctx, target, 1)
	if err != nil {
		return figure{}, s, err
	}
	after, err := b.stressRate(ctx)
	rate, peer := float64(s.Instructions)/(s.OwnCPUSeconds+s.ToolCPUSeconds), (before+after)/2
	return figure{
		what: "instructions per CPU second", value: rate / peer, must: must, aim: aim,
		detail: fmt.Sprintf("%.0f, against %.0f of llvm-stress | opt -O2", rate, peer),
	}, s, err
}

func throughput(target string, must, aim float64) func(*bench, context.Context) ([]figure, error) {
	return func(b *bench, ctx context.Context) ([]figure, error) {
		f, _, err := b.againstStress(ctx, target, must, aim)
		if err != nil {
			return nil, err
		}
		return []figure{f}, nil
	}
}

func ownShare(s fuzz.Summary, must, aim float64) figure {
	return figure{
		what: "irsift's share of the CPU", value: s.OwnCPUSeconds / (s.OwnCPUSeconds + s.ToolCPUSeconds), must: must, aim: aim, share: true,
		detail: fmt.Sprintf("%.2f s, and the tool's %.2f s, on %d cases", s.OwnCPUSeconds, s.ToolCPUSeconds, s.Cases),
	}
}

func (b *bench) optCampaign(ctx context.Context) ([]figure, error) {
	f, s, err := b.againstStress(ctx, b.tool("opt")+" -O2", 2.5, 5)
	if err != nil {
		return nil, err
	}
	return []figure{f, ownShare(s, 0.35, 0.1)}, nil
}

// llcCampaign takes a GPU, as emulating its code is the most that irsift does for llc.
func (b *bench) llcCampaign(ctx context.Context) ([]figure, error) {
	s, err := b.campaign(ctx, b.tool("llc")+" -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900", 1)
	if err != nil {
		return nil, err
	}
	return []figure{ownShare(s, 0.25, 0.1)}, nil
}

// twoJobs is the one row that goes by the clock, so it needs two idle cores. The
// detail shows whether it had them. The two take turns, as a shared machine's speed drifts.
func (b *bench) twoJobs(ctx context.Context) ([]figure, error) {
	const turns = 5
	var instructions, seconds, cpu [2]float64
	short := *b
	short.time = 2 * b.time / turns
	for turn := range 2 * turns {
		i := turn % 2
		s, err := short.campaign(ctx, "embedded:opt", i+1)
		if err != nil {
			return nil, err
		}
		instructions[i], seconds[i], cpu[i] = instructions[i]+float64(s.Instructions), seconds[i]+s.Seconds, cpu[i]+s.OwnCPUSeconds
	}
	one, two := instructions[0]/seconds[0], instructions[1]/seconds[1]
	return []figure{{
		what: "two jobs against one", value: two / one, must: 1.8, aim: 2,
		detail: fmt.Sprintf("%.0f instructions a second on %.2f cores, against %.0f on %.2f", two, cpu[1]/seconds[1], one, cpu[0]/seconds[0]),
	}}, nil
}
