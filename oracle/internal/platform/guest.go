package platform

import "regexp"

// Guest says how a CPU's code is run: as a Linux process with no C library, or as a WebAssembly module.
type Guest struct {
	// QEMU is the end of the emulator's name. Native is Go's name for a host that may need none.
	QEMU, Native string
	// Models are the emulator's processors, the most capable first. The first that runs a sample is
	// used. BITS and BYTES stand for the length of a scalable vector.
	Models []string
	// VScaleBits is that length where vscale is 1, if it has such vectors.
	VScaleBits int
	// Misread matches the options and object attributes of code that the emulator would take for other instructions.
	Misread *regexp.Regexp
	// Plainest, if not empty, is an option that leaves out what is on by default and older emulators lack.
	Plainest string
	// Linkable, if not empty, is an ABI that lld can link, where the default is not.
	Linkable string

	// Trap is the inline assembly of a system call. Registers has those of its result, its number and three arguments.
	Trap, Registers   string
	Read, Write, Exit int
	// IsWasm says that it has none of the above.
	IsWasm bool

	// These say how its backend names and calls the routines for floats.
	HalfIsInteger, QuadIsKF, LongDoubleIsQuad, IsEABI bool
	// Floats says where it may lawfully differ from IEEE 754.
	Floats FloatQuirks
	// VAArg says that its backend can lower that instruction. VAList is the size of a va_list that is more than a pointer.
	VAArg  bool
	VAList uint64
	// Errata are the instructions that some releases of QEMU are known to get wrong.
	Errata []Erratum
}

// Erratum is a bug of QEMU's.
type Erratum struct {
	// Instruction is a regular expression for its start.
	Instruction string
	// Before is the first major release that is trusted with it.
	Before int
}

// FloatQuirks is a set of ways in which hardware or an ABI is known not to compute as LangRef says.
type FloatQuirks uint8

// The quirks.
const (
	// FlushesVectors says that vector instructions take a subnormal for zero.
	FlushesVectors FloatQuirks = 1 << iota
	// QuietsNaNs says that a signalling NaN may change though it is only moved.
	QuietsNaNs
	// SwapsNaNs says that the bit which makes a NaN quiet has the opposite meaning.
	SwapsNaNs
	// MayUseX87 says that without SSE2 it computes with excess precision.
	MayUseX87
)

// IsRun reports whether there is a way to run the code.
func (g Guest) IsRun() bool { return g.QEMU != "" || g.IsWasm }

var (
	x86Guest = Guest{
		QEMU: "x86_64", Native: "amd64", Models: []string{"max"},
		Trap: "syscall", Registers: "ax ax di si dx", Read: 0, Write: 1, Exit: 60, VAArg: true, VAList: 24,
	}
	i686Guest = Guest{
		QEMU: "i386", Native: "amd64", Models: []string{"max"},
		Trap: "int $$0x80", Registers: "ax ax bx cx dx", Read: 3, Write: 4, Exit: 1, VAArg: true, Floats: QuietsNaNs | MayUseX87,
	}
	aarch64Guest = Guest{
		QEMU: "aarch64", Models: []string{"max,sve-default-vector-length=BYTES"}, VScaleBits: 128,
		Trap: "svc #0", Registers: "x0 x8 x0 x1 x2", Read: 63, Write: 64, Exit: 93, LongDoubleIsQuad: true, VAList: 32,
	}
	armGuest = Guest{
		QEMU: "arm", Models: []string{"max"}, Misread: regexp.MustCompile(`8\.1-?m|\+mve|cortex-m(52|55|85)|star-mc3`),
		Trap: "svc #0", Registers: "r0 r7 r0 r1 r2", Read: 3, Write: 4, Exit: 1, HalfIsInteger: true, IsEABI: true, VAArg: true, Floats: FlushesVectors,
	}
	s390xGuest = Guest{
		QEMU: "s390x", Models: []string{"max"},
		Trap: "svc 0", Registers: "r2 r1 r2 r3 r4", Read: 3, Write: 4, Exit: 1, LongDoubleIsQuad: true, VAList: 32,
		Errata: []Erratum{{`m(de|xd)br?`, 9}}, // it reads the narrow operand of these products as a wide one
	}
	loongArchGuest = Guest{
		QEMU: "loongarch64", Models: []string{"max", "la464"}, Plainest: "-mattr=-lsx",
		Trap: "syscall 0", Registers: "$r4 $r11 $r4 $r5 $r6", Read: 63, Write: 64, Exit: 93, LongDoubleIsQuad: true, VAArg: true,
	}
	wasmGuest = Guest{IsWasm: true, HalfIsInteger: true, LongDoubleIsQuad: true, VAArg: true}
)

// riscvGuest fills the lanes that an instruction need not keep with ones, so that code which counts on them shows.
func riscvGuest(width string) Guest {
	const vectors = ",vlen=BITS,elen=64,rvv_ta_all_1s=true,rvv_ma_all_1s=true"
	errata := []Erratum{{"ctzw", 8}} // it counts zeros of the upper half too
	if width == "32" {               // scalar operands of 64-bit lanes are cut to 32 bits
		errata = []Erratum{{`vset\w+\s.*e64`, 10}}
	}
	return Guest{
		QEMU: "riscv" + width, VScaleBits: 64,
		Models:  []string{"max" + vectors, "rv" + width + ",v=true,vext_spec=v1.0,Zfh=true,zbkb=true,zbkc=true,zbkx=true" + vectors},
		Misread: regexp.MustCompile(`[+_](x(thead|sf|ventana|cv|qc|andes|mips|wch)|zcm[pt]|zce|z[fdh]inx)`),
		Trap:    "ecall", Registers: "x10 x17 x10 x11 x12", Read: 63, Write: 64, Exit: 93, LongDoubleIsQuad: true, VAArg: true,
		Errata: errata,
	}
}

func powerGuest(qemu, linkable string) Guest {
	return Guest{
		QEMU: qemu, Models: []string{"power10", "power9"}, Linkable: linkable,
		Trap: "sc", Registers: "r3 r0 r3 r4 r5", Read: 3, Write: 4, Exit: 1, HalfIsInteger: true, QuadIsKF: true, VAArg: true, Floats: FlushesVectors,
		Errata: []Erratum{
			{"xststdcsp", 10},          // it takes a subnormal for zero
			{`xvcv[sd]p[su]x[wd]s`, 9}, // a NaN spoils the lanes after it
		},
	}
}

func mips64Guest(qemu string) Guest {
	return Guest{
		QEMU: qemu, Models: []string{"Loongson-3A4000", "MIPS64R2-generic", "I6400"},
		Trap: "syscall", Registers: "$2 $2 $4 $5 $6", Read: 5000, Write: 5001, Exit: 5058,
		HalfIsInteger: true, LongDoubleIsQuad: true, VAArg: true, Floats: SwapsNaNs,
	}
}

func mips32Guest(qemu string) Guest {
	return Guest{
		QEMU: qemu, Models: []string{"74Kf", "P5600", "mips32r6-generic"},
		Trap: "syscall", Registers: "$2 $2 $4 $5 $6", Read: 4003, Write: 4004, Exit: 4001, HalfIsInteger: true, VAArg: true, Floats: SwapsNaNs,
	}
}
