package oracle_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/fuzz"
	"github.com/irsift/irsift/oracle"
	"github.com/irsift/irsift/oracle/internal/interp"
)

var shaders = flag.Uint64("shaders", 100, "how many generated shaders llvm-as-14 reads; lli-14 runs every tenth")

func llvm14(t *testing.T, input string, args ...string) ([]byte, error) {
	t.Helper()
	need(t, args[0])
	return oracle.Command{Args: args}.Output(t.Context(), []byte(input))
}

func dxilTarget(t *testing.T, faults ...string) *oracle.Target {
	t.Helper()
	target, err := oracle.NewTarget(t.Context(), "embedded:dxil", oracle.Options{Faults: faults})
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func TestLLVM14ReadsAndRunsTheDXIL(t *testing.T) {
	target := dxilTarget(t)
	for seed := range *shaders {
		c := fuzz.Generate(fuzz.GenerateOptions{Target: target, Seed: seed})
		m, v := target.Compile(t.Context(), c.Module)
		if v.Kind != oracle.Pass {
			t.Fatalf("seed %d: %s", seed, v.Title)
		}
		if _, err := llvm14(t, string(text.Append(nil, m)), "llvm-as-14", "-o", "-"); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if seed%10 != 0 {
			continue
		}
		input := c.Inputs()[0]
		want := interp.Load(m, interp.Every).Run(m.Func(c.Entry), input, interp.Options{Steps: 1 << 24})
		// To return a struct's third float in an x87 register would quieten a NaN.
		got, err := llvm14(t, hosted(m, c.Entry, input), "opt-14", "-passes=always-inline", "-S")
		if err == nil {
			got, err = llvm14(t, string(got), "lli-14", "-O0")
		}
		if err != nil || !want.Finished() {
			t.Fatalf("seed %d: %v, and interpreted: %s", seed, err, want.Result())
		}
		for i, buffer := range input.Buffers {
			if d, _ := want.CompareBuffer(i, got[:len(buffer.Data)]); d != nil {
				t.Errorf("seed %d: %+v", seed, d)
			}
			got = got[len(buffer.Data):]
		}
	}
}

func TestLLVM14RefusesAnArrayIndexedByItsElement(t *testing.T) {
	f, err := oracle.ReadFile(t.Context(), "testdata/dxil/arrays.ll", "")
	if err != nil {
		t.Fatal(err)
	}
	c, err := f.Case()
	if err != nil {
		t.Fatal(err)
	}
	written, _ := dxilTarget(t, "dxil-mem-gep").CompileToText(t.Context(), c.Module)
	if _, err := llvm14(t, string(written), "llvm-as-14", "-o", "-"); err == nil || !strings.Contains(err.Error(), "pointee type") {
		t.Errorf("llvm-as-14 says %v", err)
	}
}
