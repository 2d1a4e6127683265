package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var (
	// shownCommand also matches the first line of what it prints, if the page shows any.
	shownCommand = regexp.MustCompile(`(?m)^    \$ (.*)\n(?:    (.*))?`)
	newFinding   = regexp.MustCompile(`new ([0-9a-f]{8}) `)
	// particulars depend on the programs that the generator writes.
	particulars = regexp.MustCompile(`\b(0x)?[0-9a-f]*\d[0-9a-f]*\b|\s+|, lane \d+`)
)

func TestTheWalkthroughCanBeFollowed(t *testing.T) {
	t.Parallel()
	need(t, "opt-22", "lli-22", "sh")
	page, dir := read(t, "../../docs/walkthrough.md"), t.TempDir()
	shownID, id := newFinding.FindStringSubmatch(page)[1], ""
	steps := shownCommand.FindAllStringSubmatch(page, -1)
	for _, step := range steps {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", strings.ReplaceAll(step[1], shownID, id))
		cmd.Dir = dir
		printed, _ := cmd.CombinedOutput()
		if found := newFinding.FindSubmatch(printed); id == "" && found != nil {
			id = string(found[1])
		}
		first, _, _ := strings.Cut(strings.ReplaceAll(string(printed), id, shownID), "\n")
		if cmd.ProcessState.ExitCode() > 1 || particulars.ReplaceAllString(first, "") != particulars.ReplaceAllString(step[2], "") {
			t.Fatalf("%s gives %v, and not %q:\n%s", step[1], cmd.ProcessState, step[2], printed)
		}
	}
	if len(steps) < 10 {
		t.Errorf("the page has only %d commands", len(steps))
	}
}
