; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v3

declare <3 x half> @llvm.canonicalize.v3f16(<3 x half>)

define <3 x half> @f(<3 x half> %a) {
  %i = call <3 x half> @llvm.canonicalize.v3f16(<3 x half> %a)
  ret <3 x half> %i
}
