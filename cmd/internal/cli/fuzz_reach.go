package cli

import (
	"fmt"
	"strings"

	"github.com/irsift/irsift/fuzz"
)

// reachLines say how much of the compilers a campaign has run, and what it left to the baseline.
func (f *fuzzFlags) reachLines(s fuzz.Summary) (lines []string) {
	if s.Blocks > 0 {
		lines = append(lines, blocksLine(s))
	}
	for _, focus := range s.Focus {
		line := fmt.Sprintf("%s acted on %d of %s (%.1f%%)", focus.Name, focus.Changed, plural(focus.Programs, "program"), percent(focus.Changed, focus.Programs))
		if focus.Programs == 0 && s.Cases+s.CrashOnly > 0 {
			line = "no target has a pass or a function named " + focus.Name
		} else if focus.Blocks > 0 {
			line += fmt.Sprintf(", and %d of its %s ran", focus.BlocksReached, plural(focus.Blocks, "block"))
		}
		lines = append(lines, line)
	}
	if f.Baseline != "" {
		line := fmt.Sprintf("not reported: %s on which the baseline fails too", plural(s.AlsoInBaseline, "program"))
		if s.UnjudgedByBaseline > 0 {
			line += fmt.Sprintf(", and %d that it cannot judge", s.UnjudgedByBaseline)
		}
		lines = append(lines, line)
	}
	return lines
}

func blocksLine(s fuzz.Summary) string {
	const leastShown = 3 // per cent; to start a tool runs up to that much of a backend
	var parts []string
	for _, part := range s.Parts {
		if share := percent(part.Reached, part.Blocks); share >= leastShown {
			parts = append(parts, fmt.Sprintf("%s %.0f%%", part.Name, share))
		}
	}
	line := fmt.Sprintf("%s reached, %d of them new", plural(s.Blocks, "block"), s.NewBlocks)
	if parts != nil {
		line += ": " + strings.Join(parts, ", ")
	}
	return line
}

func percent(some, all int) float64 { return 100 * float64(some) / float64(max(all, 1)) }
