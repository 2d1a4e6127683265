package interp

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"
)

// Each line has an intrinsic, its result and its operands.
const x86Calls = `sse2.psll.w;<8 x i16>;<8 x i16>;<8 x i16>
sse2.psra.d;<4 x i32>;<4 x i32>;<4 x i32>
sse2.psrli.q;<2 x i64>;<2 x i64>;i32
avx2.psrav.d.256;<8 x i32>;<8 x i32>;<8 x i32>
sse2.packsswb.128;<16 x i8>;<8 x i16>;<8 x i16>
avx2.packusdw;<16 x i16>;<8 x i32>;<8 x i32>
sse.max.ps;<4 x float>;<4 x float>;<4 x float>
avx.min.pd.256;<4 x double>;<4 x double>;<4 x double>
avx.cmp.ps.256;<8 x float>;<8 x float>;<8 x float>;i8
sse42.crc32.32.8;i32;i32;i8
sse42.crc32.64.64;i64;i64;i64
ssse3.pshuf.b.128;<16 x i8>;<16 x i8>;<16 x i8>
avx2.pshuf.b;<32 x i8>;<32 x i8>;<32 x i8>
sse41.pblendvb;<16 x i8>;<16 x i8>;<16 x i8>;<16 x i8>
avx.blendv.ps.256;<8 x float>;<8 x float>;<8 x float>;<8 x float>
sse2.pavg.b;<16 x i8>;<16 x i8>;<16 x i8>
sse2.pmulh.w;<8 x i16>;<8 x i16>;<8 x i16>
avx2.pmulhu.w;<16 x i16>;<16 x i16>;<16 x i16>
sse2.pmadd.wd;<4 x i32>;<8 x i16>;<8 x i16>
avx2.psad.bw;<4 x i64>;<32 x i8>;<32 x i8>
sse2.pmovmskb.128;i32;<16 x i8>
sse.movmsk.ps;i32;<4 x float>`

func TestX86IntrinsicsAgreeWithTheProcessor(t *testing.T) {
	if runtime.GOARCH != "amd64" || !cpu.X86.HasAVX2 {
		t.Skip("this processor lacks AVX2")
	}
	const dataSize = 4096
	random := rand.New(rand.NewPCG(1, 0))
	var data, declarations, body strings.Builder
	for i := range dataSize {
		b := random.IntN(256)
		if i >= dataSize/2 { // counts that are in range
			b = random.IntN(20) * max(1-i%8, 0)
		}
		fmt.Fprintf(&data, `\%02X`, b)
	}
	for i, line := range strings.Split(x86Calls, "\n") {
		parts := strings.Split(line, ";")
		fmt.Fprintf(&declarations, "declare %s @llvm.x86.%s(%s)\n", parts[1], parts[0], strings.Join(parts[2:], ", "))
		for round := range 16 {
			var args []string
			for k, typ := range parts[2:] {
				fmt.Fprintf(&body, "%%a%d.%d.%d = load %s, ptr getelementptr (i8, ptr @data, i64 %d), align 1\n", i, round, k, typ, 8*random.IntN(dataSize/8-4))
				args = append(args, fmt.Sprintf("%s %%a%d.%d.%d", typ, i, round, k))
			}
			if strings.Contains(parts[0], ".cmp.") { // whose condition is a literal
				args[2] = fmt.Sprint("i8 ", round)
			}
			fmt.Fprintf(&body, "%%r%d.%d = call %s @llvm.x86.%s(%s)\nstore %[3]s %%r%[1]d.%[2]d, ptr @out\ncall void @show(i32 %[1]d)\n", i, round, parts[1], parts[0], strings.Join(args, ", "))
		}
	}
	source := fmt.Sprintf(`@data = global [%d x i8] c"%s"
		@out = global [4 x i64] zeroinitializer, align 32
		@line = constant [20 x i8] c"%%d %%lx %%lx %%lx %%lx\0A\00"
		declare i32 @printf(ptr, ...)
		%s
		define void @show(i32 %%i) {
			%%a = load i64, ptr @out
			%%b = load i64, ptr getelementptr (i64, ptr @out, i64 1)
			%%c = load i64, ptr getelementptr (i64, ptr @out, i64 2)
			%%d = load i64, ptr getelementptr (i64, ptr @out, i64 3)
			call i32 (ptr, ...) @printf(ptr @line, i32 %%i, i64 %%a, i64 %%b, i64 %%c, i64 %%d)
			ret void
		}
		define i32 @main() { %s ret i32 0 }`, dataSize, &data, &declarations, &body)
	m := parse(t, source)
	run := Load(m, Every).Ideal().Run(m.Func("main"), Input{}, Options{Steps: 1 << 20})
	got, want := strings.Split(string(run.Stdout), "\n"), strings.Split(toolOutput(t, source, "lli-22", "-mattr=+avx2"), "\n")
	for i, line := range want {
		if i >= len(got) || got[i] != line {
			t.Fatalf("got %q, want %q; the run: %s", got[min(i, len(got)-1)], line, run.Result())
		}
	}
}
