package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/irsift/irsift/cmd/internal/cli"
	"github.com/irsift/irsift/corpus"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"irsift": main, "reduce": func() { os.Exit(cli.Reduce(os.Args[1:])) }})
}

// installed reports whether outside tools are there. In CI their absence is an error.
func installed(tools ...string) (bool, error) {
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			if os.Getenv("CI") == "true" {
				return false, err
			}
			return false, nil
		}
	}
	return true, nil
}

func need(t *testing.T, tools ...string) {
	t.Helper()
	if ok, err := installed(tools...); err != nil {
		t.Fatal(err)
	} else if !ok {
		t.Skip("needs ", strings.Join(tools, ", "))
	}
}

// status runs a command, and demands an exit status: "status 2 irsift fuzz -x".
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("status %d, want %s", got, args[0])
	}
}

// finding sets a variable to the first ID of a list: "finding ID --kind hang".
func finding(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("irsift", append([]string{"triage", "list", "--json"}, args[1:]...)...))
	var list []corpus.Finding
	if ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &list)); len(list) == 0 {
		ts.Fatalf("there is no such finding")
	}
	ts.Setenv(args[0], list[0].ID)
}

func TestScripts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts need a shell")
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "finding": finding},
		Condition: func(condition string) (bool, error) {
			return installed(strings.Split(strings.TrimPrefix(condition, "tools:"), ",")...)
		},
	})
}
