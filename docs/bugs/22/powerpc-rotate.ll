; irsift-case 1
; target: llc-22 -mtriple=powerpc64le-unknown-linux-gnu -mcpu=pwr9
; entry: f
; input: %a=0x8717775f77fdd87d0000000000000000,0x1000000ffffffffffffffffffffffff

declare <2 x i128> @llvm.fshl.v2i128(<2 x i128>, <2 x i128>, <2 x i128>)

define <2 x i128> @f(<2 x i128> %a) {
  %i = call <2 x i128> @llvm.fshl.v2i128(<2 x i128> %a, <2 x i128> %a, <2 x i128> <i128 8, i128 8>)
  ret <2 x i128> %i
}
