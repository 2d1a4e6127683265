; irsift-case 1
; target: llc-22 -mtriple=s390x-unknown-linux-gnu -mcpu=z13

declare <1 x half> @llvm.ldexp.v1f16.v1i32(<1 x half>, <1 x i32>)

define <1 x half> @f() {
  %i = call <1 x half> @llvm.ldexp.v1f16.v1i32(<1 x half> poison, <1 x i32> poison)
  ret <1 x half> %i
}
