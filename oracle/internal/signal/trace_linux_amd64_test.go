package signal

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/arch/x86/x86asm"

	"github.com/irsift/irsift/oracle/internal/child"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// buildCompiler returns the program of testdata/compiler.cpp, and the file that has its passes.
func buildCompiler(t *testing.T, shared bool) (program, code string) {
	clang, err := exec.LookPath("clang-22")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("needs clang-22")
	}
	build := func(args ...string) {
		exit := must(child.Run(t.Context(), child.Spec{Args: append([]string{clang, "testdata/compiler.cpp"}, args...), Timeout: time.Minute}))
		if !exit.OK() {
			t.Fatalf("%s", exit.Stderr)
		}
	}
	folder := must(filepath.EvalSymlinks(t.TempDir()))
	program, code = filepath.Join(folder, "opt"), filepath.Join(folder, "libLLVM.so")
	if !shared {
		build("-DTOOL", "-DLIBRARY", "-o", program)
		return program, program
	}
	build("-DLIBRARY", "-shared", "-fPIC", "-s", "-o", code)
	build("-DTOOL", code, "-o", program)
	return program, code
}

func record(t *testing.T, m *Map, timeout time.Duration, args ...string) (*Recording, child.Exit) {
	r := &Recording{Map: m, Owners: map[string]*Trace{}, Rest: new(Trace)}
	for _, name := range args[1:] {
		r.Owners[name] = new(Trace)
	}
	return r, must(r.Run(t.Context(), child.Spec{Args: args, Timeout: timeout}))
}

func TestANewBlockIsTracedToItsProgram(t *testing.T) {
	for _, shared := range []bool{false, true} {
		program, code := buildCompiler(t, shared)
		installed := must(os.ReadFile(code))
		m := must(new(Builds).Of(t.Context(), program))
		record(t, m, time.Minute, program, "a", "b")
		before := m.Parts()[0]

		r, exit := record(t, m, time.Minute, program, "a", "r1", "r2")
		rare := r.Owners["r1"].Blocks
		if string(exit.Stdout) != "1 115 115 " || len(exit.Stderr) > 0 || r.Err != nil {
			t.Errorf("shared %v: the traced compiler gives %+v: %v", shared, exit, r.Err)
		}
		// One block calls rareFold, and that has one.
		if len(rare) != 2 || len(r.Stopped) != 2 || m.Parts()[0] != (Part{"scalar", before.Blocks, before.Reached + 2}) {
			t.Errorf("shared %v: r1 reached %v of %v, and %v became %v", shared, rare, r.Stopped, before, m.Parts())
		}
		if !bytes.Equal(must(os.ReadFile(code)), installed) {
			t.Errorf("%s was changed", code)
		}

		next := must(new(Builds).Of(t.Context(), program))
		next.Add(m.Ran(), true)
		r, _ = record(t, next, time.Minute, program, "a", "r")
		if next.Build() != m.Build() || len(r.Stopped) > 0 || !slices.Equal(next.Parts(), m.Parts()) {
			t.Errorf("shared %v: a later map stops at %v, and has %v", shared, r.Stopped, next.Parts())
		}
	}
}

func TestAFunctionInFocusIsSeenForEachProgram(t *testing.T) {
	program, _ := buildCompiler(t, true)
	m := must(new(Builds).Of(t.Context(), program))
	m.FocusOnPass("licm")
	if !m.FocusOnFunctions("llvm::rareF") || m.FocusOnFunctions("commonFold") {
		t.Fatal("functions are not found by their names")
	}
	for range 2 {
		r, _ := record(t, m, time.Minute, program, "r1", "a", "r2")
		for name, trace := range r.Owners {
			if entered := len(trace.Acted) == 1; entered != (name[0] == 'r') {
				t.Errorf("%v acted on %s", trace.Acted, name)
			}
		}
	}
	if pass, function := m.Focus("licm"), m.Focus("llvm::rareF"); pass.Reached == 0 || pass.Reached >= pass.Blocks || function.Reached != 1 {
		t.Errorf("%+v, %+v", pass, function)
	}
}

func TestATracedCompilerFailsAsItWouldAlone(t *testing.T) {
	program, _ := buildCompiler(t, false)
	for _, keepsTracer := range []bool{false, true} {
		m := must(new(Builds).Of(t.Context(), program))
		if keepsTracer {
			m.FocusOnFunctions("llvm::rareF")
		}
		for _, trap := range []string{"trap", "debugtrap"} {
			if r, exit := record(t, m, time.Minute, program, trap); exit.Signal != "SIGTRAP" || len(r.Owners[trap].Blocks) == 0 {
				t.Errorf("tracer %v: its own %s ends it with %+v, after %v", keepsTracer, trap, exit, r.Stopped)
			}
		}
		if r, exit := record(t, m, 200*time.Millisecond, program, "hang"); exit.Exceeded != child.Time || len(r.Stopped) == 0 {
			t.Errorf("tracer %v: a hang ends with %+v, after %v", keepsTracer, exit, r.Stopped)
		}
	}
}

func TestAProcessHandlesItsOwnBreakpoints(t *testing.T) {
	program, _ := buildCompiler(t, true)
	tracer := &tracer{m: must(new(Builds).Of(t.Context(), program))}
	exit := must(tracer.run(t.Context(), child.Spec{Args: []string{program, "r"}, Timeout: time.Minute}))
	if !exit.OK() || len(tracer.stops) == 0 || tracer.Delay() > 0 {
		t.Errorf("%+v, with %d stops", exit, len(tracer.stops))
	}
}

func TestTheHandlerIsWhatItsListingSays(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(handlerCode) + returnCode) {
		code := assemble(line)
		instruction, err := x86asm.Decode(code, 64)
		mnemonic := strings.ToLower(instruction.Op.String())
		if _, said, _ := strings.Cut(line, "#"); err != nil || instruction.Len != len(code) || !strings.Contains(said, " "+mnemonic) {
			t.Errorf("%s is %v: %v", line, instruction, err)
		}
	}
}

func TestARebuiltCompilerRunsItsOwnCode(t *testing.T) {
	program, code := buildCompiler(t, true)
	m := must(new(Builds).Of(t.Context(), program))
	if err := os.Chtimes(code, time.Time{}, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	r, exit := record(t, m, time.Minute, program, "r")
	if string(exit.Stdout) != "115 " || len(r.Stopped) > 0 || r.Err == nil || !strings.HasSuffix(r.Err.Error(), "libLLVM.so has changed") {
		t.Errorf("%+v, with stops at %v: %v", exit, r.Stopped, r.Err)
	}
}

func TestAnotherProgramHasNoMap(t *testing.T) {
	_, err := new(Builds).Of(t.Context(), "/bin/true")
	if err == nil || !strings.Contains(err.Error(), "no symbols of LLVM's passes") {
		t.Errorf("got %v", err)
	}
}
