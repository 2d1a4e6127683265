// Package platform knows the machines that LLVM compiles for, and is the only reader
// of the options with which its tools are told about them.
package platform

import (
	"runtime"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Arch is one of LLVM's architectures.
type Arch struct {
	// Name starts its triples. Aliases are its other spellings, there and in -march.
	Name    string
	Aliases []string
	// Backend is shared by the architectures that one backend serves, and so one bug can hit.
	// Family starts the names of its further architectures, which have no row.
	Backend string
	Family  []string
	// Layout is what the backend uses whatever a module says, where programs must be written for it.
	Layout *ir.Layout
	// Scalable lists the features that bring scalable vectors.
	Scalable []string
	// Hosted says that it has a C library and atomics of every width. BFloat and X87 say
	// that its backend computes in bfloat and in x86_fp80.
	Hosted, BFloat, X87 bool
	// GOARCH is Go's name for it, if lli can be judged on such a host.
	GOARCH string
	// Guest says how the code that llc writes for it is run.
	Guest Guest

	// Triple, if not empty, puts it among the default targets of an llc whose --version has Listed.
	Triple, Listed string
	// Processors are the options that a mix chooses among, separated by "|". Those that a
	// release refuses are left out.
	Processors string
	// GlobalISel says that a mix tries that selector too.
	GlobalISel bool
	// Optimised says that opt is a default target too, as its vectorisers ask the backend for costs.
	Optimised bool
}

// The names of the architectures whose code irsift runs itself.
const (
	AMDGCN = "amdgcn"
	DXIL   = "dxil"
)

// Archs lists the architectures, in the order of the default targets.
var Archs = []Arch{
	{
		Name: "x86_64", Aliases: []string{"x86-64", "amd64"}, Backend: "x86", Family: []string{"x86"},
		Hosted: true, BFloat: true, X87: true, GOARCH: "amd64", Guest: x86Guest,
		Triple: UsualTriple, Listed: "x86-64", GlobalISel: true, Optimised: true,
		Processors: "|-mcpu=x86-64-v2|-mcpu=x86-64-v3|-mcpu=x86-64-v4|-mcpu=znver2|-mcpu=icelake-server|-mcpu=sapphirerapids|-mcpu=bdver2",
	},
	{
		Name: "aarch64", Aliases: []string{"arm64"}, Backend: "aarch64", Family: []string{"aarch64", "arm64"},
		Scalable: []string{"sve", "sve2"}, Hosted: true, BFloat: true, GOARCH: "arm64", Guest: aarch64Guest,
		Triple: "aarch64-unknown-linux-gnu", Listed: "aarch64", GlobalISel: true, Optimised: true,
		Processors: "|-mattr=+sve2|-mattr=+fullfp16,+dotprod,+i8mm|-mcpu=neoverse-v1|-mcpu=apple-a14",
	},
	{
		Name: "riscv64", Backend: "riscv", Family: []string{"riscv"}, Scalable: []string{"v"}, Hosted: true, Guest: riscvGuest("64"),
		Triple: "riscv64-unknown-linux-gnu", Listed: "riscv64", GlobalISel: true, Optimised: true,
		Processors: "-mattr=+m,+f,+d|-mattr=+m,+f,+d,+v|-mattr=+m,+f,+d,+v,+zfh,+zba,+zbb,+zbs",
	},
	{
		Name: "i686", Aliases: []string{"x86"}, Backend: "x86", Family: []string{"i386", "i486", "i586"}, Guest: i686Guest,
		Triple: "i686-unknown-linux-gnu", Listed: "x86", Processors: "|-mcpu=pentium4|-mcpu=haswell",
	},
	{
		Name: "armv7a", Backend: "arm", Family: []string{"arm"}, Guest: armGuest,
		Triple: "armv7a-unknown-linux-gnueabihf", Listed: "arm", Processors: "|-mcpu=cortex-a15|-mcpu=cortex-a55",
	},
	{
		Name: "thumbv7a", Backend: "arm", Family: []string{"thumb"}, Guest: armGuest,
		Triple: "thumbv7a-unknown-linux-gnueabihf", Listed: "thumb", Processors: "|-mcpu=cortex-a15|-mcpu=cortex-a55",
	},
	{
		Name: "thumbv8.1m.main", Backend: "arm", Guest: armGuest,
		Triple: "thumbv8.1m.main-none-eabi", Listed: "thumb", Processors: "|-mattr=+mve.fp|-mcpu=cortex-m55",
	},
	{
		Name: "riscv32", Backend: "riscv", Scalable: []string{"v"}, Guest: riscvGuest("32"),
		Triple: "riscv32-unknown-linux-gnu", Listed: "riscv32", Processors: "-mattr=+m|-mattr=+m,+f,+d,+zbb|-mattr=+m,+f,+d,+v",
	},
	{
		Name: "powerpc64le", Aliases: []string{"ppc64le"}, Backend: "powerpc", Family: []string{"powerpc", "ppc"}, Hosted: true,
		Guest:  powerGuest("ppc64le", ""),
		Triple: "powerpc64le-unknown-linux-gnu", Listed: "ppc64le", Processors: "|-mcpu=pwr9|-mcpu=pwr10",
	},
	{
		Name: "s390x", Aliases: []string{"systemz"}, Backend: "s390x", Hosted: true, Guest: s390xGuest,
		Triple: "s390x-unknown-linux-gnu", Listed: "systemz", Processors: "|-mcpu=z13|-mcpu=z15",
	},
	{
		Name: "mips64el", Backend: "mips", Family: []string{"mips"}, Guest: mips64Guest("mips64el"),
		Triple: "mips64el-unknown-linux-gnuabi64", Listed: "mips64el", Processors: "|-mcpu=mips64r6",
	},
	{
		Name: "loongarch64", Backend: "loongarch64", Family: []string{"loongarch"}, Guest: loongArchGuest,
		Triple: "loongarch64-unknown-linux-gnu", Listed: "loongarch64", Processors: "-mattr=+d,-lsx|-mattr=+lsx|-mattr=+lasx",
	},
	{
		Name: "wasm32", Backend: "wasm", Family: []string{"wasm"}, Guest: wasmGuest,
		Triple: "wasm32-unknown-unknown", Listed: "wasm32", Processors: "|-mattr=+simd128",
	},
	{
		Name: "powerpc64", Aliases: []string{"ppc64"}, Backend: "powerpc", Guest: powerGuest("ppc64", "elfv2"),
		Triple: "powerpc64-unknown-linux-gnu", Listed: "ppc64", Processors: "|-mcpu=pwr7|-mcpu=pwr9|-mcpu=pwr10",
	},
	{Name: "mips64", Backend: "mips", Guest: mips64Guest("mips64")},
	{Name: "mipsel", Backend: "mips", Guest: mips32Guest("mipsel")},
	{Name: "mips", Backend: "mips", Guest: mips32Guest("mips")},
	{
		Name: AMDGCN, Backend: AMDGCN, BFloat: true, Listed: AMDGCN, GlobalISel: true, // its default targets are in GPUs
		Layout: layout("e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-" +
			"v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1"),
	},
	{
		Name: DXIL, Backend: DXIL, Family: []string{DXIL},
		Layout: layout("e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"),
	},
}

// UsualTriple and UsualLayout are for programs that no option gives a machine. Without
// a triple, opt's vectorisers and other passes that ask for costs stay idle.
const UsualTriple = "x86_64-unknown-linux-gnu"

// UsualLayout goes with [UsualTriple].
var UsualLayout = layout("e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128")

func layout(text string) *ir.Layout {
	parsed, err := ir.ParseLayout(text)
	if err != nil {
		panic(err)
	}
	return parsed
}

// LookupArch returns the architecture with a name. One without a row has only what
// it shares with its family: the backend, the features that bring scalable vectors, and a way to try its code.
func LookupArch(name string) Arch {
	for _, arch := range Archs {
		if arch.Name == name || slices.Contains(arch.Aliases, name) {
			return arch
		}
	}
	starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	for _, arch := range Archs {
		if slices.ContainsFunc(arch.Family, starts) {
			return Arch{Name: name, Backend: arch.Backend, Scalable: arch.Scalable, Guest: arch.Guest}
		}
	}
	return Arch{Name: name, Backend: name}
}

// ArchOf returns the architecture of a triple.
func ArchOf(triple string) Arch {
	name, _, _ := strings.Cut(triple, "-")
	return LookupArch(name)
}

// HostBackend returns the backend for the machine that irsift runs on, or "".
func HostBackend() string {
	for _, arch := range Archs {
		if arch.Guest.Native == runtime.GOARCH {
			return arch.Backend
		}
	}
	return ""
}
