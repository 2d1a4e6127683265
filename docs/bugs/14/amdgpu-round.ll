; irsift-case 1
; target: llc-14 -mtriple=amdgcn-- -mcpu=gfx900
; entry: f
; input: %a=0x80000001,0x80000000 items=1

declare <2 x float> @llvm.round.v2f32(<2 x float>)

define amdgpu_cs <2 x float> @f(<2 x float> %a) {
  %i = call <2 x float> @llvm.round.v2f32(<2 x float> %a)
  ret <2 x float> %i
}
