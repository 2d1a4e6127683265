//go:build unix

package child

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(t *testing.T, script string, timeout time.Duration) Exit {
	t.Helper()
	exit, err := Run(t.Context(), Spec{Args: []string{"sh", "-c", script}, Stdin: []byte("in"), Timeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	return exit
}

func TestHowAChildEnds(t *testing.T) {
	if exit := shell(t, "cat; echo err >&2; exit 3", time.Minute); exit.Status != 3 || string(exit.Stdout)+string(exit.Stderr) != "inerr\n" {
		t.Errorf("%+v", exit)
	}
	for _, script := range []string{"kill -SEGV $$", "exit 139"} {
		if exit := shell(t, script, time.Minute); exit.Signal != "SIGSEGV" {
			t.Errorf("%s: %+v", script, exit)
		}
	}
	if exit := shell(t, "trap '' TERM; sleep 600", 50*time.Millisecond); exit.Exceeded != Time {
		t.Errorf("%+v", exit)
	}
}

func TestAChildOutOfTimeMaySayWhereItIs(t *testing.T) {
	script := "trap 'echo here >&2; exec sleep 600' ABRT; sleep 600 & wait"
	exit, err := Run(t.Context(), Spec{Args: []string{"sh", "-c", script}, Timeout: time.Second, DumpsStack: true})
	if err != nil || exit.Exceeded != Time || string(exit.Stderr) != "here\n" {
		t.Errorf("%v: %+v", err, exit)
	}
}

func awaitEnd(t *testing.T, printedID []byte) {
	t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(string(printedID)))
	if err != nil {
		t.Fatal(err)
	}
	for range 1000 {
		if stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat"); syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %d lives", pid)
}

func TestNoProcessIsLeft(t *testing.T) {
	awaitEnd(t, shell(t, "sleep 600 >/dev/null 2>&1 & echo $!", time.Minute).Stdout)
	awaitEnd(t, shell(t, "trap '' TERM; sleep 600 & echo $!", time.Minute).Stdout) // it holds the pipe open
}

func TestAChildDiesWithItsParent(t *testing.T) {
	const variable = "CHILD_TEST_ID_FILE"
	switch {
	case runtime.GOOS != "linux":
		t.Skip("only Linux tells a child")
	case os.Getenv(variable) != "":
		shell(t, `echo $$ > "$`+variable+`"; kill -KILL $PPID; exec sleep 600`, time.Minute)
	}
	path := filepath.Join(t.TempDir(), "id")
	parent := exec.Command(os.Args[0], "-test.run="+t.Name())
	parent.Env = append(os.Environ(), variable+"="+path)
	if err := parent.Run(); err == nil {
		t.Fatal("the parent was not killed")
	}
	id, _ := os.ReadFile(path)
	awaitEnd(t, id)
}

func TestEndlessOutputIsStopped(t *testing.T) {
	if exit := shell(t, "cat /dev/zero", time.Minute); exit.Exceeded != Output || len(exit.Stdout) > keptOutput(len("in")) {
		t.Errorf("kept %d bytes, and went over the limit of %q", len(exit.Stdout), exit.Exceeded)
	}
}

func TestFloodIsCut(t *testing.T) {
	var cause error
	s := sink{keep: 4, limit: 20, flooded: func(err error) { cause = err }}
	if _, err := s.Write([]byte("0123456789")); err != nil || string(s.data) != "6789" {
		t.Errorf("kept %q: %v", s.data, err)
	}
	if _, err := s.Write(make([]byte, 11)); err == nil || !errors.Is(cause, Output) {
		t.Errorf("got %v, for %v", err, cause)
	}
}

func TestMemoryIsWatched(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory is watched on Linux only")
	}
	ctx, stop := context.WithCancelCause(t.Context())
	defer time.AfterFunc(time.Minute, func() { stop(Time) }).Stop()
	if watchMemory(ctx, syscall.Getpgrp(), 1<<10, stop); !errors.Is(context.Cause(ctx), Memory) {
		t.Errorf("got %v", context.Cause(ctx))
	}
}
