package main

import (
	"flag"
	"strings"
	"testing"

	"github.com/irsift/irsift/fuzz"
	"github.com/irsift/irsift/oracle"
)

var backendPrograms = flag.Uint64("programs", 60, "how many generated programs each backend's output is checked on with LLVM's tools")

// compiled generates a case for an embedded target, and returns it with its output.
func compiled(t *testing.T, spec string, seed uint64) (*oracle.Case, string) {
	t.Helper()
	target, err := oracle.NewTarget(t.Context(), spec, oracle.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c := fuzz.Generate(fuzz.GenerateOptions{Target: target, Seed: seed})
	output, v := target.CompileToText(t.Context(), c.Module)
	if v.Kind != oracle.Pass {
		t.Fatalf("%s, seed %d: %s", spec, seed, v.Title)
	}
	return c, string(output)
}

func TestLLVMAssemblesTheAMDGPUBackendsOutput(t *testing.T) {
	need(t, "llvm-mc-22")
	for seed := range *backendPrograms {
		cpu, triple := []string{"gfx900", "gfx810", "gfx803"}[seed%3], "amdgcn"
		_, assembly := compiled(t, "embedded:amdgpu:"+cpu, seed)
		if strings.Contains(assembly, ".amdhsa_kernel") {
			triple = "amdgcn-amd-amdhsa"
		}
		pipe(t, assembly, "llvm-mc-22 -filetype=obj -triple="+triple+" -mcpu="+cpu)
	}
}
