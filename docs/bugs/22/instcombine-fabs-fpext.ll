; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=icelake-server -passes=instcombine
; entry: f
; input: %a=0xbc00,0x7e00

declare <2 x float> @llvm.fabs.v2f32(<2 x float>)

define <2 x float> @f(<2 x half> %a) {
  %i = fpext <2 x half> %a to <2 x float>
  %j = call <2 x float> @llvm.fabs.v2f32(<2 x float> %i)
  ret <2 x float> %j
}
