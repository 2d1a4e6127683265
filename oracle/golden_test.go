package oracle_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
)

// Databases hold signatures, and scripts read titles and commands, so these tests pin
// all three. A change to a golden signature needs an upgrade in package corpus.

var update = flag.Bool("update", false, "rewrite the golden files")

var heapAddress = regexp.MustCompile(`0x[0-9a-f]{8,}`)

func need(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		_, err := exec.LookPath(tool)
		if err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
}

func checkGolden(t *testing.T, name, got string) {
	t.Helper()
	path := "testdata/golden/" + name
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("%s (-want +got; -update rewrites it):\n%s", path, diff)
	}
}

// describeFinding shows how a case is named when it is first seen, and once it is explained.
func describeFinding(t *testing.T, name string, source []byte) string {
	t.Helper()
	c, err := (&oracle.File{Source: text.Source{Name: name, Text: string(source)}}).Case()
	if err != nil {
		t.Fatal(err)
	}
	target, err := oracle.NewTarget(t.Context(), c.Target, oracle.Options{Faults: c.Faults, Timeout: 5 * time.Second})
	if err != nil {
		t.Fatal(err)
	}
	first := target.Blame(t.Context(), target.Judge(t.Context(), c))
	final := target.Explain(t.Context(), first)
	return fmt.Sprintf("%s\n\tcommand: %s\n\tfirst:   %s\n\tfinal:   %s\n\ttitle:   %s\n",
		name, oracle.JoinCommand(target.CommandLine(c)), first.Signature, final.Signature, heapAddress.ReplaceAllString(final.Title, "ADDRESS"))
}

func TestGoldenFindingsOfTheEmbeddedCompiler(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/golden/embedded.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, file := range archive.Files {
		got.WriteString(describeFinding(t, file.Name, file.Data))
	}
	checkGolden(t, "embedded.txt", got.String())
}

func TestGoldenFindingsOfLLVM(t *testing.T) {
	need(t, "opt-14", "llc-14", "opt-22", "llc-22")
	var got strings.Builder
	for name := range strings.FieldsSeq(`14/amdgpu-round 14/gvn-nsw 14/instcombine-fshr
		22/aarch64-arguments 22/amdgpu-kill-flag 22/amdgpu-mul24 22/attributor-invariant 22/globalopt-align 22/memcpyopt-memmove
		22/mips-phi 22/opt-vectorizer-scalable 22/ppc-ucmp 22/riscv-ldexp 22/slp-flags 22/x86-gisel-ctpop`) {
		source, err := os.ReadFile("../docs/bugs/" + name + ".ll")
		if err != nil {
			t.Fatal(err)
		}
		got.WriteString(describeFinding(t, name, source))
	}
	checkGolden(t, "llvm.txt", got.String())
}

func TestGoldenCommands(t *testing.T) {
	need(t, "opt-14", "llc-14", "opt-22", "llc-22", "lli-22")
	specs := append(oracle.DefaultTargets(t.Context(), "22"),
		"embedded:opt", "embedded:opt:dce,cse", "embedded:amdgpu:gfx803:none", "embedded:dxil", "filter:opt-14 -S",
		"opt-22 -O2 -S -o /dev/null {}", "opt-22 -passes=instcombine,function(instcombine)", "opt-14 -instcombine",
		"opt-22 -O3 -mtriple=aarch64 -mattr=+sve", "llc-22 -mtriple riscv64 -mattr=+m,+v -filetype=obj", "llc-22 -march=arm64",
		"llc-22 -march=systemz -verify-machineinstrs=0", "llc-14 -mtriple=amdgcn-- -mcpu=gfx810", "llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250",
		"llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-after=finalize-isel", "llc-22 -mtriple=nvptx64")
	var got strings.Builder
	for _, spec := range specs {
		var options oracle.Options
		if strings.HasPrefix(spec, "mix:") {
			options.Tools = "22"
		}
		target, err := oracle.NewTarget(t.Context(), spec, options)
		if err != nil {
			t.Fatal(err)
		}
		p := target.Profile()
		if strings.Contains(spec, "lli") { // it is the host's
			p.Arch = "host"
		}
		compares := target.Compares()
		if p.CPU && target.Supports(oracle.CompilesAlone) { // that is up to what is installed
			p.Layout, compares = nil, false
		}
		fmt.Fprintf(&got, "%s\n\tname:    %s\n\tcommand: %s\n", spec, target, oracle.JoinCommand(target.CommandLine(&oracle.Case{Target: target.String()})))
		fmt.Fprintf(&got, "\tprofile: dialect=%d triple=%s arch=%s gpu=%d kernels=%t shaders=%t compute=%t basic=%t scalable=%t layout=%t compares=%t batches=%t\n",
			p.Dialect, p.Triple, p.Arch, p.GPU, p.Kernels, p.Shaders, p.Compute, p.Basic, p.Scalable, p.Layout != nil, compares, target.Batches())
		for seed := uint64(0); seed < 2 && strings.HasPrefix(spec, "mix:"); seed++ {
			fmt.Fprintf(&got, "\tvariant: %s\n", target.Variant(t.Context(), seed+uint64(len(spec))))
		}
	}
	checkGolden(t, "commands.txt", got.String())
}
