; irsift-case 1
; target: llc-22 -mtriple=i686-unknown-linux-gnu

declare <16 x half> @llvm.maximum.v16f16(<16 x half>, <16 x half>)

define <16 x half> @f(<16 x half> %a) {
  %i = call <16 x half> @llvm.maximum.v16f16(<16 x half> %a, <16 x half> poison)
  ret <16 x half> %i
}
