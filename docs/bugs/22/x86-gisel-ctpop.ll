; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -global-isel

declare <2 x i32> @llvm.ctpop.v2i32(<2 x i32>)

define <2 x i32> @f() {
  %i = call <2 x i32> @llvm.ctpop.v2i32(<2 x i32> poison)
  ret <2 x i32> %i
}
