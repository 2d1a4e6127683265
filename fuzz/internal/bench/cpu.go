package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/irsift/irsift/fuzz"
)

// timedLLC adds the CPU time of itself and of llc to a file beside it.
const timedLLC = "#!/bin/bash\n%q \"$@\"\nstatus=$?\ntimes >>\"$0.times\"\nexit $status\n"

// linkAndRun takes all CPU time of tools that is not that of the llc under test.
func (b *bench) linkAndRun(ctx context.Context) (figures []figure, err error) {
	for i, options := range []string{"-mtriple=aarch64-linux-gnu", "-mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v", "-mtriple=armv7a-linux-gnueabihf", "-mtriple=x86_64-linux-gnu"} {
		llc := filepath.Join(b.dir, fmt.Sprint("llc-timed-", i))
		if err := os.WriteFile(llc, fmt.Appendf(nil, timedLLC, b.tool("llc")), 0o700); err != nil {
			return nil, err
		}
		var s fuzz.Summary
		u, err := b.run(ctx, command(b.irsift, "fuzz", "--target", llc+" "+options, "--cases", "1024", "--jobs", "1", "--seed", "1",
			"--no-feedback", "--no-coverage", "--db", llc+".db", "--json"))
		if json.Unmarshal(u.stdout, &s) != nil || s.Conclusive == 0 {
			return nil, fmt.Errorf("the campaign judged nothing: %w", err)
		}
		compiling, err := sumOfTimes(llc + ".times")
		if err != nil {
			return nil, err
		}
		rest := s.ToolCPUSeconds - compiling
		figures = append(figures, figure{
			what: "linking and running against llc", value: rest / compiling, must: 0.25, aim: 0.1,
			detail: fmt.Sprintf("%.2f s and %.2f s, for %s", rest, compiling, options),
		})
	}
	return figures, nil
}

func sumOfTimes(path string) (seconds float64, err error) {
	times, err := os.ReadFile(path)
	for word := range strings.FieldsSeq(string(times)) {
		d, err := time.ParseDuration(word)
		if err != nil {
			return 0, err
		}
		seconds += d.Seconds()
	}
	return seconds, err
}
