package platform

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func parse(line string) Options { return ParseOptions(strings.Fields(line)) }

func TestEverySpellingOfAnOptionReadsAlike(t *testing.T) {
	for want, spellings := range map[string][]string{
		"[mcpu=gfx900]":            {"-mcpu=gfx900", "--mcpu=gfx900", "-mcpu gfx900", "--mcpu gfx900"},
		"[mattr=-xnack]":           {"-mattr=-xnack", "-mattr -xnack"},
		"[O=2]":                    {"-O2", "--O2", "-O=2", "-O 2"},
		"[passes=dce]":             {"-passes=dce", "-p dce", "--p=dce"},
		"[o=- =-]":                 {"-o - -", "-o=- -"},
		"[global-isel= ={}]":       {"-global-isel {}", "--global-isel {}"},
		"[unroll-count=4 =a.ll]":   {"-unroll-count 4 a.ll", "-unroll-count=4 a.ll"},
		"[unknown= =a.ll]":         {"-unknown a.ll"},
		"[unknown= =@file other=]": {"-unknown @file -other"},
	} {
		for _, line := range spellings {
			var got []string
			for _, o := range parse(line) {
				got = append(got, o.Name+"="+o.Value)
			}
			if fmt.Sprint(got) != want {
				t.Errorf("%s reads as %v, not %s", line, got, want)
			}
		}
	}
}

func TestSwitches(t *testing.T) {
	for line, want := range map[string]bool{
		"-global-isel": true, "--global-isel": true, "-global-isel=1": true, "-global-isel=True": true, "-global-isel=0 -global-isel": true,
		"": false, "-global-isel=0": false, "--global-isel=false": false, "-global-isel-abort=1": false,
	} {
		if got := parse(line).IsOn("global-isel"); got != want {
			t.Errorf("%q is %t", line, got)
		}
	}
}

func TestEmulation(t *testing.T) {
	for line, want := range map[string]string{
		"-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900":                                       "gfx900 64 kernels",
		"--mtriple amdgcn-amdhsa --mcpu gfx803":                                         "gfx803 64 kernels",
		"-march=amdgcn -mcpu=gfx1010":                                                   "gfx1010 32 shaders",
		"-mtriple=amdgcn -mcpu=gfx1010 -mattr=+wavefrontsize64":                         "gfx1010 64 shaders",
		"-mtriple=amdgcn -mcpu=gfx1010 -mattr=+wavefrontsize64 -mattr=-wavefrontsize64": "gfx1010 32 shaders",
		"-mtriple=amdgcn -mcpu=gfx900 -mcpu=gfx1250":                                    "gfx1250 is not emulated",
		"-mtriple=amdgcn -mcpu=gfx900 -mattr=+tgsplit -mattr=+wavefrontsize64":          "the feature +tgsplit",
		"-mtriple=amdgcn--amdpal -mcpu=gfx900":                                          "the ABI of amdpal",
		"-mtriple=amdgcn-amd-amdhsa":                                                    "no GPU is named",
		"-mtriple=amdgcn-amd-amdhsa -march=nvptx64":                                     "code for nvptx64",
		"": "code for x86_64",
	} {
		e, err := parse(line).Machine(UsualTriple).Emulation()
		got := fmt.Sprint(e.GPU.Name, " ", e.GPU.WaveSize, map[bool]string{true: " kernels", false: " shaders"}[e.Kernels])
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s, not %s", line, got, want)
		}
	}
}

func TestBackends(t *testing.T) {
	for backend, names := range map[string]string{
		"x86": "x86_64 x86-64 x86 i386 i686", "aarch64": "aarch64 arm64 arm64_32 aarch64_be", "arm": "arm armv7a armeb thumbv7m",
		"powerpc": "ppc32 ppc64le powerpc64", "s390x": "systemz s390x", "xcore": "xcore",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := LookupArch(name).Backend; got != backend {
				t.Errorf("%s belongs to %s, not %s", name, got, backend)
			}
		}
	}
}

// llc shows in MIR which triple it has made of its options and a module's.
func TestMachinesAgreeWithLLC(t *testing.T) {
	if _, err := exec.LookPath("llc-22"); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	lines := []string{"", "-march=amdgcn", "-mtriple=amdgcn-amdhsa", "--mtriple amdgcn-amdpal", "-mtriple=nvptx64 -mtriple=amdgcn"}
	for _, arch := range Archs {
		if arch.Triple != "" {
			lines = append(lines, "-mtriple="+arch.Triple)
		}
	}
	for _, line := range lines {
		llc := exec.Command("llc-22", append(strings.Fields(line), "-stop-after=pre-isel-intrinsic-lowering")...)
		llc.Stdin = strings.NewReader(`target triple = "` + KernelTriple + `"`)
		output, err := llc.Output()
		_, rest, found := strings.Cut(string(output), `target triple = "`)
		if err != nil || !found {
			t.Fatalf("%s: %v\n%s", line, err, output)
		}
		triple, _, _ := strings.Cut(rest, `"`)
		theirs, ours := Options(nil).Machine(triple), parse(line).Machine(KernelTriple)
		if theirs.Arch.Name != ours.Arch.Name || theirs.mentions("amdhsa") != ours.mentions("amdhsa") || theirs.mentions("amdpal") != ours.mentions("amdpal") {
			t.Errorf("%s: llc has %s, and we have %+v", line, triple, ours)
		}
	}
}

func FuzzParseOptions(f *testing.F) {
	f.Add("-O2 --mattr -x,+y -mtriple= -o - {} -- -")
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, " ")
		options := ParseOptions(words)
		if !slices.Equal(options.Words(), words) {
			t.Fatalf("%q comes back as %q", words, options.Words())
		}
		machine := options.Machine("")
		if e, err := machine.Emulation(); err == nil && (e.GPU.Name != machine.CPU || machine.HasScalableVectors()) {
			t.Fatalf("%q is emulated as %+v", words, e)
		}
	})
}
