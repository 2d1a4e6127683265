package interp

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// The program's output comes from the host's C library, from the interpreter's, and from LLVM's folding of the calls.
func TestTheLibraryAgreesWithTheHostAndWithLLVM(t *testing.T) {
	const program = "testdata/library.c"
	binary := filepath.Join(t.TempDir(), "library")
	toolOutput(t, "", "clang-22", "-w", "-fno-builtin", program, "-o", binary)
	want, err := exec.CommandContext(t.Context(), binary).Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, flags := range [][]string{{"-fno-builtin"}, {"-O2"}} {
		m := parse(t, toolOutput(t, "", "clang-22", append(flags, "-w", "-S", "-emit-llvm", program, "-o", "-")...))
		got := Load(m, Every).Run(m.Func("main"), Input{}, Options{Steps: 1 << 20, Events: true})
		if got.End != Returned || string(got.Stdout) != string(want) {
			t.Errorf("with %s: %s, after\n%s\nwant\n%s", flags, got.Result(), got.Stdout, want)
		}
	}
}
