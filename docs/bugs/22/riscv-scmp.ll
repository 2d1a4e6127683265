; irsift-case 1
; target: llc-22 -mtriple=riscv64-unknown-linux-gnu -mattr=+m,+f,+d,+v

declare <8 x i32> @llvm.scmp.v8i32.v8i1(<8 x i1>, <8 x i1>)

define <8 x i32> @f(<8 x i1> %a, <8 x i1> %b) {
  %i = call <8 x i32> @llvm.scmp.v8i32.v8i1(<8 x i1> %a, <8 x i1> %b)
  ret <8 x i32> %i
}
