// Bench measures irsift beside its peers, in one run on one machine. From a clone:
//
//	go run ./fuzz/internal/bench [FLAG]... [ROW]...
//
// It makes its own material, with LLVM, clang, Csmith and sh. Its status is 1 if a
// figure misses what it must reach, and 2 if a row could not be measured.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type bench struct {
	irsift, llvm, module string
	time                 time.Duration
	programs, failures   int
	dir                  string // for the material
}

// figure is a measurement. Less is better if the aim is below what it must reach.
type figure struct {
	what      string
	value     float64
	must, aim float64
	share     bool // it is a share of a whole, not a ratio to a peer
	detail    string
}

type row struct {
	name    string
	measure func(*bench, context.Context) ([]figure, error)
}

var rows = []row{
	{"embedded", throughput("embedded:opt", 25, 100)},
	{"amdgpu", throughput("embedded:amdgpu", 10, 50)},
	{"dxil", throughput("embedded:dxil", 10, 50)},
	{"opt", (*bench).optCampaign},
	{"llc", (*bench).llcCampaign},
	{"cpu", (*bench).linkAndRun},
	{"fmt", (*bench).format},
	{"run", (*bench).interpret},
	{"reduce", (*bench).reduce},
	{"jobs", (*bench).twoJobs},
	{"growth", (*bench).growth},
}

func main() {
	var b bench
	flag.StringVar(&b.irsift, "irsift", "", "the `program` to measure (default built from this clone)")
	flag.StringVar(&b.llvm, "llvm", "22", "the `suffix` of LLVM's tools; may be empty")
	flag.StringVar(&b.module, "module", "", "the .ll `file` for fmt (default 25 MB, made by clang++)")
	flag.DurationVar(&b.time, "time", 10*time.Second, "the length of each campaign")
	flag.IntVar(&b.programs, "programs", 40, "how many Csmith programs to interpret")
	flag.IntVar(&b.failures, "failures", 6, "how many failures of llc to reduce")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, "usage: bench [FLAG]... [ROW]...\nrows:")
		for _, r := range rows {
			fmt.Fprint(os.Stderr, " ", r.name)
		}
		fmt.Fprintln(os.Stderr)
		flag.PrintDefaults()
	}
	flag.Parse()
	status, err := b.main(flag.Args())
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		status = 2
	}
	os.Exit(status)
}

func (b *bench) main(names []string) (status int, err error) {
	for _, name := range names {
		if !slices.ContainsFunc(rows, func(r row) bool { return r.name == name }) {
			return 0, fmt.Errorf("there is no row %q; -help lists them", name)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if b.dir, err = os.MkdirTemp("", "irsift-bench-"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(b.dir)
	if err := b.findProgram(ctx); err != nil {
		return 0, err
	}
	fmt.Printf(columns, "row", "figure", "measured", "must reach", "aim", "reached", "from")
	for _, r := range rows {
		if len(names) > 0 && !slices.Contains(names, r.name) || ctx.Err() != nil {
			continue
		}
		figures, err := r.measure(b, ctx)
		for _, f := range figures {
			fmt.Printf(columns, r.name, f.what, f.show(f.value), f.show(f.must), f.show(f.aim), f.reached(), f.detail)
			if !f.meets(f.must) {
				status = max(status, 1)
			}
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "%-9s not measured: %v\n", r.name, err)
			status = 2
		}
	}
	return status, ctx.Err()
}

func (b *bench) findProgram(ctx context.Context) (err error) {
	if b.irsift != "" {
		if b.irsift, err = exec.LookPath(b.irsift); err == nil {
			b.irsift, err = filepath.Abs(b.irsift)
		}
		return err
	}
	b.irsift = filepath.Join(b.dir, "irsift")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", b.dir, "github.com/irsift/irsift/cmd/irsift").CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build irsift (%w): %s", err, output)
	}
	return nil
}

func (b *bench) tool(name string) string { return strings.TrimSuffix(name+"-"+b.llvm, "-") }

const columns = "%-9s %-32s %8s %10s %6s  %-7s  %s\n"

func (f figure) meets(bar float64) bool {
	if f.aim < f.must {
		return f.value <= bar
	}
	return f.value >= bar
}

func (f figure) reached() string {
	switch {
	case f.meets(f.aim):
		return "aim"
	case f.meets(f.must):
		return "must"
	}
	return "NEITHER"
}

func (f figure) show(value float64) string {
	if f.share {
		return fmt.Sprintf("%.0f%%", 100*value)
	}
	return fmt.Sprintf("%.3gx", value)
}
