; irsift-case 1
; target: llc-22 -mtriple=riscv32-unknown-linux-gnu -mattr=+m,+f,+d,+v

declare <8 x half> @llvm.ldexp.v8f16.v8i32(<8 x half>, <8 x i32>)

define <8 x half> @f() {
  %i = call <8 x half> @llvm.ldexp.v8f16.v8i32(<8 x half> poison, <8 x i32> poison)
  ret <8 x half> %i
}
