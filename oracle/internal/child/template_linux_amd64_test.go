package child

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// forkedShell runs a script, and fails unless that was in a fork.
func forkedShell(ctx context.Context, t *testing.T, script string, spec Spec) Exit {
	t.Helper()
	spec.Args, spec.MayFork = []string{"sh", "-c", script}, true
	exit, err := Run(ctx, spec)
	if f, _ := ctx.Value(templatesKey{}).(*templates); err != nil || len(f.idle["sh"]) != 1 {
		t.Fatalf("%s: %v, and the templates are %v", script, err, f.idle)
	}
	return exit
}

func TestAForkIsLikeAProcessOfItsOwn(t *testing.T) {
	ctx, stop := WithForks(t.Context())
	defer stop()
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	for _, c := range []struct {
		script, stdin, dir, output string
		want                       Exit
	}{
		{script: "cat; echo err >&2; exit 3", stdin: "a long input", output: "a long inputerr\n", want: Exit{Status: 3}},
		{script: "cat", stdin: "in", output: "in"},
		{script: "pwd -P", dir: dir, output: dir + "\n"},
		{script: "kill -SEGV $$", want: Exit{Status: -1, Signal: "SIGSEGV"}},
		{script: "exec yes", want: Exit{Status: -1, Signal: "SIGXFSZ", Exceeded: Output}},
	} {
		got := forkedShell(ctx, t, c.script, Spec{Stdin: []byte(c.stdin), Dir: c.dir, Timeout: time.Minute, DiscardStdout: c.want.Exceeded != ""})
		output := string(got.Stdout) + string(got.Stderr)
		if got.Status != c.want.Status || got.Signal != c.want.Signal || got.Exceeded != c.want.Exceeded || output != c.output {
			t.Errorf("%s: %+v", c.script, got)
		}
	}
}

func TestAForkLeavesNothingBehind(t *testing.T) {
	ctx, stop := WithForks(t.Context())
	exit := forkedShell(ctx, t, "trap '' ABRT; sleep 600 & echo $!; wait", Spec{Timeout: 500 * time.Millisecond, DumpsStack: true})
	if exit.Exceeded != Time {
		t.Errorf("%+v", exit)
	}
	f, _ := ctx.Value(templatesKey{}).(*templates)
	template := f.idle["sh"][0]
	stop()
	<-template.ended
	for range 100 {
		if stat, err := os.ReadFile("/proc/" + strings.TrimSpace(string(exit.Stdout)) + "/stat"); err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Error("the fork's child lives on")
}

func TestWhatCannotBeForkedIsStarted(t *testing.T) {
	ctx, stop := WithForks(t.Context())
	defer stop()
	script := filepath.Join(t.TempDir(), "script")
	if err := os.WriteFile(script, []byte("#!/bin/sh\necho PASS\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{script},
		{os.Args[0], "-test.run=^$"},
		{"sh", "-c", "echo PASS", strings.Repeat("x", argumentRoom)},
		{"bash", "-c", `echo PASS; exec dd if=/dev/zero of="$0.large" bs=1 count=1 seek=1G`, script},
	} {
		if exit, err := Run(ctx, Spec{Args: args, Timeout: time.Minute, MayFork: true}); err != nil || !exit.OK() || !strings.Contains(string(exit.Stdout), "PASS") {
			t.Errorf("%s: %+v, %v", args[0], exit, err)
		}
	}
}

func TestAKeptTemplateIsForkedOnlyOnRequestAndWhileItIsYoung(t *testing.T) {
	ctx, stop := KeepTemplates(t.Context())
	defer stop()
	all, _ := ctx.Value(templatesKey{}).(*templates)
	spec := Spec{Args: []string{"sh", "-c", "true"}, Timeout: time.Minute, MayFork: true}
	if exit, err := Run(ctx, spec); err != nil || !exit.OK() || len(all.idle) > 0 {
		t.Fatalf("unasked: %+v, %v, and the templates are %v", exit, err, all.idle)
	}
	inner, stopInner := WithForks(ctx)
	forkedShell(inner, t, "true", spec)
	stopInner()
	first := all.idle["sh"][0].template
	forkedShell(Forking(ctx), t, "true", spec)
	if all.idle["sh"][0].template != first {
		t.Error("the template was not kept")
	}
	all.idle["sh"][0].started = time.Now().Add(-templateLife)
	forkedShell(Forking(ctx), t, "true", spec)
	if <-first.ended; all.idle["sh"][0].template == first {
		t.Error("an old template is still used")
	}
}
