package runner

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/guest"
)

func machineOf(t *testing.T, options string) *guest.Machine {
	t.Helper()
	for _, tool := range []string{"llc-22", "ld.lld-22", "qemu-aarch64"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
	d, err := driver.New("llc-22 -mtriple="+options, driver.Config{})
	if err == nil {
		err = d.Probe(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	o, err := d.Compile(t.Context(), driver.Job{Module: new(ir.Module)})
	if err != nil || o.Code != driver.Object {
		t.Fatal(err, d.Traits().NotRun)
	}
	machine, err := o.CPU.Machine(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return machine
}

// allMeanings returns one module with a function for each operation whose text has none of some words.
func allMeanings(machine *guest.Machine, without []string) string {
	var module strings.Builder
	meanings, seen := machine.Meanings(), map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(meanings)) {
		meaning := meanings[name]
		if !seen[meaning] && !slices.ContainsFunc(without, func(word string) bool { return strings.Contains(meaning, word) }) {
			module.WriteString(strings.Replace(meaning, "@f(", "@for."+name+"(", 1))
		}
		seen[meaning] = true
	}
	return module.String()
}

// Each machine calls the routines by its own names and conventions. Those with no floats call them all.
func TestRoutinesComputeWhatTheirOperationsDo(t *testing.T) {
	const narrow, noBFloat = "i128 fp128 bfloat ", "bfloat " // which LLVM 22 cannot compile there, or has no routines for
	for options, without := range map[string]string{
		"riscv64": "", "riscv32": "i128", "riscv64 -mattr=+m,+f,+d": "fp128",
		"armv7a-linux-gnueabi -mattr=+soft-float": narrow, "thumbv6m-none-eabi": narrow, "armv7a-linux-gnueabihf": narrow + "imum",
		"x86_64-linux-gnu": "imum", "i686 -mattr=+sse2": narrow, "aarch64": noBFloat + "imum", "s390x": noBFloat,
		"powerpc64le-linux-gnu": noBFloat + "imum", "powerpc64 -mcpu=pwr10": noBFloat + "fp128", "mips64el": noBFloat, "mips": narrow + "imum",
		"loongarch64 -mattr=-lsx": "", "wasm32": noBFloat + "imum",
	} {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			machine := machineOf(t, options)
			r, err := tryRoutines(t.Context(), machine, allMeanings(machine, strings.Fields(without)))
			if err != nil {
				t.Fatal(err)
			}
			if m := r.Mismatch; m != nil {
				t.Fatalf("@%s on %v: wanted %s, got %s", m.Func.Name(), m.Input.Args, m.Want, m.Got)
			}
			for _, f := range r.Functions {
				if f.Compared == 0 {
					t.Errorf("@%s: %s", f.Name, f.Reason.Text)
				}
			}
		})
	}
}
