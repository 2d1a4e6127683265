; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=instcombine
; entry: f
; input: %a=0x11,0x0,0x1,0x1

declare <4 x i8> @llvm.fshl.v4i8(<4 x i8>, <4 x i8>, <4 x i8>)

define <4 x i8> @f(<4 x i8> %a) {
  %i = call <4 x i8> @llvm.fshl.v4i8(<4 x i8> zeroinitializer, <4 x i8> %a, <4 x i8> <i8 -60, i8 -69, i8 -2, i8 0>)
  ret <4 x i8> %i
}
