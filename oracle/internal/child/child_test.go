//go:build unix

package child

import (
	"context"
	"errors"
	"os"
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

func TestNoProcessIsLeft(t *testing.T) {
	pid, _ := strconv.Atoi(strings.TrimSpace(string(shell(t, "sleep 600 >/dev/null 2>&1 & echo $!", time.Minute).Stdout)))
	for range 1000 {
		if stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat"); syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %d lives", pid)
}

func TestFloodIsCut(t *testing.T) {
	var cause error
	s := sink{keep: 4, total: MaxOutput - 20, flooded: func(err error) { cause = err }}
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
