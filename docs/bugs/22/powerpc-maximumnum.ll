; irsift-case 1
; target: llc-22 -mtriple=powerpc64-linux-gnu
; seed: 17774661628495552608
; entry: f
; input: %a=0xc3500000,0xc0200000 %b=0xc2200000,0xbea00000

declare <2 x float> @llvm.maximumnum.v2f32(<2 x float>, <2 x float>)

define <2 x float> @f(<2 x float> %a, <2 x float> %b) {
  %i = call <2 x float> @llvm.maximumnum.v2f32(<2 x float> %a, <2 x float> %b)
  ret <2 x float> %i
}
