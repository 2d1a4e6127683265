; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -passes=instcombine
; entry: f
; input: %a=&0+0 %b=&0+0 %c=0x3f800001 %d=0x1,0x0 %e=0xbf800000,0x0 &0=010060bf000090420000703f skew=16

declare <2 x float> @llvm.masked.load.v2f32.p0(ptr, <2 x i1>, <2 x float>)

define <2 x float> @f(ptr %a, ptr %b, float %c, <2 x i1> %d, <2 x float> %e) {
bb:
  %i = call <2 x float> @llvm.masked.load.v2f32.p0(ptr %a, <2 x i1> %d, <2 x float> zeroinitializer)
  %j = xor <2 x i1> %d, <i1 true, i1 true>
  %k = select <2 x i1> %j, <2 x float> %e, <2 x float> %i
  store float %c, ptr %b
  br label %bb1

bb1:
  ret <2 x float> %k
}
