//go:build unix

package main

import (
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/irsift/irsift/corpus"
)

var kills = flag.Int("kills", 8, "how many campaigns TestKillsLoseNothing kills")

// start runs a program until the test ends, with its output in a file.
func start(t *testing.T, args ...string) (cmd *exec.Cmd, output func() string) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd = exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the context has killed it
	return cmd, func() string { return read(t, log.Name()) }
}

func kill(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if _ = cmd.Wait(); cmd.ProcessState.Exited() {
		t.Fatalf("%s ended before it was killed", cmd)
	}
}

func await(t *testing.T, output func() string, want string) {
	t.Helper()
	for begun := time.Now(); !strings.Contains(output(), want); time.Sleep(10 * time.Millisecond) {
		if time.Since(begun) > time.Minute {
			t.Fatalf("no %q in:\n%s", want, output())
		}
	}
}

func check[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestKillsLoseNothing(t *testing.T) {
	const perDatabase = 4 // as a young database is written the most
	var path string
	var listed map[string]bool
	total := 0
	for n := range *kills {
		if n%perDatabase == 0 {
			path, listed = filepath.Join(t.TempDir(), "db"), map[string]bool{}
		}
		cmd, _ := start(t, "irsift", "fuzz", "--target", "embedded:opt", "--fault", "all", "-j", "2", "--seed", strconv.Itoa(n), "--db", path)
		for end := time.Now().Add(rand.N(time.Second)); time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
			if _, err := os.Stat(path); err == nil {
				for _, f := range check(check(corpus.Open(path))(t).List(corpus.Query{}))(t) {
					listed[f.ID] = true
				}
			}
		}
		kill(t, cmd)
		db := check(corpus.Create(path))(t) // which checks every page
		for id := range listed {
			f := check(db.Get(id))(t)
			parse(t, check(db.Evidence(f))(t).Case)
			parse(t, string(check(db.Original(f))(t)))
			total++
		}
	}
	if t.Logf("%d listed findings were looked up after %d kills", total, *kills); total == 0 {
		t.Error("nothing was listed")
	}
}

func TestSIGTERMEndsACampaignCleanly(t *testing.T) {
	dir := t.TempDir()
	path, junit := filepath.Join(dir, "db"), filepath.Join(dir, "junit.xml")
	cmd, output := start(t, "irsift", "fuzz", "--target", "embedded:opt", "--fault", "combine-loop", "-j", "1", "--db", path, "--junit", junit)
	await(t, output, "\nnew ")
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait()
	runs := check(check(corpus.Open(path))(t).Runs())(t)
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(read(t, junit), `failures="1"`) || len(runs) != 1 || runs[0].New != 1 {
		t.Errorf("%v, with %+v:\n%s", cmd.ProcessState, runs, output())
	}
}
