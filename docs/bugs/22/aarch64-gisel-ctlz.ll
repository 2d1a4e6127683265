; irsift-case 1
; target: llc-22 -mtriple=aarch64-unknown-linux-gnu -global-isel

declare <2 x i1> @llvm.ctlz.v2i1(<2 x i1>, i1)

define <2 x i1> @f() {
  %i = call <2 x i1> @llvm.ctlz.v2i1(<2 x i1> poison, i1 false)
  ret <2 x i1> %i
}
