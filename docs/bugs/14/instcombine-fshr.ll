; irsift-case 1
; target: opt-14 -mtriple=aarch64-unknown-linux-gnu -mcpu=neoverse-v1 -passes=instcombine
; entry: f
; input: %a=0xfe,0xfe

declare <2 x i8> @llvm.fshr.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)

define <2 x i8> @f(<2 x i8> %a) {
  %i = call <2 x i8> @llvm.fshr.v2i8(<2 x i8> %a, <2 x i8> <i8 2, i8 2>, <2 x i8> <i8 0, i8 6>)
  ret <2 x i8> %i
}
