package crash

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler"
)

func TestPassName(t *testing.T) {
	for printed, want := range map[string]string{
		"InstCombinePass":                              "instcombine",
		"Combine redundant instructions":               "instcombine",
		"RISCV DAG->DAG Pattern Instruction Selection": "riscv-isel",
		"RISCV Assembly Printer":                       "RISC-V Assembly Printer",
		"Simple Register Coalescing":                   "Register Coalescer",
		"lowerswitch":                                  "lower-switch",
		"MyOwnPass":                                    "MyOwnPass",
		"":                                             "",
	} {
		got := PassName(printed)
		if got != want {
			t.Errorf("%q gives %q, not %q", printed, got, want)
		}
	}
}

func TestEachNameIsInOneRow(t *testing.T) {
	seen := map[string]bool{}
	for line := range strings.Lines(passTable) {
		spellings := strings.Split(strings.TrimSpace(line), " | ")
		for _, name := range spellings {
			if seen[name] || PassName(name) != spellings[0] {
				t.Errorf("%q is in two rows, or does not lead to %q", name, spellings[0])
			}
			seen[name] = true
		}
	}
}

func TestEmbeddedPassesKeepTheirNames(t *testing.T) {
	for _, backend := range compiler.Backends() {
		c, err := compiler.New(compiler.Options{Backend: backend})
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range c.Stages() {
			if PassName(name) != name {
				t.Errorf("%q becomes %q", name, PassName(name))
			}
		}
	}
}

const loop = `
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %i, %n
  %more = icmp slt i32 %next, 1000
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}`

var bisectLine = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on `)

// bisected returns the passes that a tool runs, as it prints them.
func bisected(t *testing.T, tool, args string) (passes []string) {
	_, err := exec.LookPath(tool)
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	cmd := exec.CommandContext(t.Context(), tool, append(strings.Fields(args), "-opt-bisect-limit=-1", "-o", os.DevNull)...)
	cmd.Stdin = strings.NewReader(loop)
	output, err := cmd.CombinedOutput()
	for _, m := range bisectLine.FindAllSubmatch(output, -1) {
		passes = append(passes, string(m[1]))
	}
	if err != nil || passes == nil {
		t.Fatalf("%s %s: %v\n%s", tool, args, err, output)
	}
	return passes
}

func TestOldReleasesGetTheNamesOfLLVM22(t *testing.T) {
	// LLVM 22 no longer runs these for some of the targets.
	gone := []string{
		"TLS Variable Hoist", "Post RA top-down list latency scheduler", "Infer address spaces", "SROA", "Speculatively execute instructions",
	}
	for _, command := range []string{
		"opt -passes=default<O3>", "llc -mtriple=x86_64", "llc -mtriple=aarch64", "llc -mtriple=riscv64", "llc -mtriple=amdgcn -mcpu=gfx900",
	} {
		tool, args, _ := strings.Cut(command, " ")
		current := bisected(t, tool+"-22", args)
		for _, name := range current {
			if PassName(name) != name {
				t.Errorf("%s: LLVM 22's %q becomes %q", command, name, PassName(name))
			}
		}
		for _, printed := range slices.Concat(bisected(t, tool+"-14", args), bisected(t, tool+"-19", args)) {
			if !slices.Contains(current, PassName(printed)) && !slices.Contains(gone, printed) {
				t.Errorf("%s: %q gives %q, which LLVM 22 does not print", command, printed, PassName(printed))
			}
		}
	}
}
