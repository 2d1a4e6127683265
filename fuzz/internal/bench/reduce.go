package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/irsift/irsift/oracle"
)

// fragile lists options under which llc often fails.
var fragile = []string{
	"-mtriple=amdgcn -mcpu=gfx900 -global-isel", "-mtriple=lanai", "-mtriple=msp430", "-mtriple=xcore", "-mtriple=avr",
	"-mtriple=x86_64 -global-isel", "-mtriple=aarch64 -global-isel", "-mtriple=riscv64 -global-isel", "-mtriple=sparc",
	"-mtriple=thumbv8.1m.main -mattr=+mve", "-mtriple=spirv64", "-mtriple=bpf", "-mtriple=mips64", "-mtriple=hexagon",
}

// failureMessage matches the words of a report that stay while its input shrinks.
var failureMessage = regexp.MustCompile(`(?m)^\*\*\* Bad machine code: [^*]*|^LLVM ERROR: [A-Za-z ]{8,}`)

type failure struct {
	module  []byte
	llc     []string
	message string
}

// findFailures gives llc programs from llvm-stress and Csmith, and keeps the first
// failure under each of the fragile options.
func (b *bench) findFailures(ctx context.Context) (found []failure, err error) {
	const mostSeeds, csmithEvery = 600, 3
	const slowestFailure = 0.25 // seconds, well within the limit in testScript
	used := map[string]bool{}
	for seed := 1; seed <= mostSeeds && len(found) < b.failures; seed++ {
		options := fragile[seed%len(fragile)]
		if used[options] {
			continue
		}
		f := failure{llc: append([]string{b.tool("llc"), "-verify-machineinstrs", "-o", os.DevNull}, strings.Fields(options)...)}
		if seed%csmithEvery == 0 {
			f.module, err = b.csmith(ctx, seed)
			f.module = hostAttributes.ReplaceAll(f.module, nil)
		} else {
			var stress usage
			stress, err = b.run(ctx, command(b.tool("llvm-stress"), "-size", "100", "-seed", strconv.Itoa(seed)))
			f.module = stress.stdout
		}
		if err != nil {
			return nil, err
		}
		u, err := b.run(ctx, process{args: f.llc, stdin: f.module, timeout: 5 * time.Second})
		if err != nil && !ended(err) {
			return nil, err
		}
		if f.message = string(failureMessage.Find(u.stderr)); f.message != "" && u.seconds < slowestFailure {
			found, used[options] = append(found, f), true
		}
	}
	if found == nil {
		return nil, errors.New("llc did not fail on any program")
	}
	return found, nil
}

var hostAttributes = regexp.MustCompile(`"(target-cpu|tune-cpu|target-features)"="[^"]*"`)

// testScript counts its runs, as lines of a file. Some candidates make llc loop or
// eat memory, and llvm-reduce has no limits, so the script has its own.
const testScript = `#!/bin/sh
echo >> runs
ulimit -t 1
ulimit -v 4000000
%s "$1" 2>&1 | grep -qF -e %s
`

type reduction struct{ runs, seconds, instructions float64 }

func (b *bench) reduceWith(ctx context.Context, reducer ...string) (r reduction, err error) {
	if err := b.write("runs", nil); err != nil {
		return r, err
	}
	u, err := b.run(ctx, command(append(reducer, "--test=./test.sh", "-j", "1", "-o", "reduced.ll", "failing.ll")...))
	if err != nil {
		return r, err
	}
	runs, runsErr := os.ReadFile(filepath.Join(b.dir, "runs"))
	result, resultErr := os.ReadFile(filepath.Join(b.dir, "reduced.ll"))
	if _, err := b.run(ctx, command("./test.sh", "reduced.ll")); err != nil {
		return r, fmt.Errorf("the result of %s does not fail: %w", reducer[0], err)
	}
	return reduction{float64(len(runs)), u.seconds, float64(max(instructions(result), 1))}, errors.Join(runsErr, resultErr)
}

// reduce gives geometric means. The CPU includes that of the tests.
func (b *bench) reduce(ctx context.Context) ([]figure, error) {
	failures, err := b.findFailures(ctx)
	if err != nil {
		return nil, err
	}
	ours, peer := reduction{1, 1, 1}, reduction{1, 1, 1}
	for _, f := range failures {
		script := fmt.Sprintf(testScript, oracle.JoinCommand(f.llc), oracle.JoinCommand([]string{f.message}))
		if err := errors.Join(b.write("failing.ll", f.module), b.write("test.sh", []byte(script))); err != nil {
			return nil, err
		}
		for mean, reducer := range map[*reduction][]string{&ours: {b.irsift, "reduce"}, &peer: {b.tool("llvm-reduce")}} {
			r, err := b.reduceWith(ctx, reducer...)
			if err != nil {
				return nil, fmt.Errorf("on %q: %w", f.message, err)
			}
			fmt.Fprintf(os.Stderr, "%s: %.0f runs and %.1f s leave %.0f of %d instructions: %s\n",
				filepath.Base(reducer[0]), r.runs, r.seconds, r.instructions, instructions(f.module), f.message)
			root := func(x float64) float64 { return math.Pow(x, 1/float64(len(failures))) }
			*mean = reduction{mean.runs * root(r.runs), mean.seconds * root(r.seconds), mean.instructions * root(r.instructions)}
		}
	}
	return []figure{{
		what: "test runs", value: ours.runs / peer.runs, must: 0.3, aim: 0.15,
		detail: fmt.Sprintf("%.0f, against %.0f of llvm-reduce, on %d failures", ours.runs, peer.runs, len(failures)),
	}, {
		what: "CPU", value: ours.seconds / peer.seconds, must: 0.35, aim: 0.15,
		detail: fmt.Sprintf("%.1f s, against %.1f s; it leaves %.1f instructions, against %.1f", ours.seconds, peer.seconds, ours.instructions, peer.instructions),
	}}, nil
}
