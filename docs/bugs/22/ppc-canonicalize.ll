; irsift-case 1
; target: llc-22 -mtriple=powerpc64-unknown-linux-gnu

declare <2 x float> @llvm.canonicalize.v2f32(<2 x float>)

define <2 x float> @f(<2 x float> %a) {
  %i = call <2 x float> @llvm.canonicalize.v2f32(<2 x float> %a)
  ret <2 x float> %i
}
