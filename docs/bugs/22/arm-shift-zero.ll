; irsift-case 1
; target: llc-22 -mtriple=thumbv7a-linux-gnueabihf
; seed: 1018818976040574006
; entry: f
; input: %a=0xffffffffffffc000,0x4

declare <2 x i64> @llvm.fptoui.sat.v2i64.v2f16(<2 x half>)

define <2 x i64> @f(<2 x i64> %a) {
  %i = call <2 x i64> @llvm.fptoui.sat.v2i64.v2f16(<2 x half> zeroinitializer)
  %j = ashr <2 x i64> %a, %i
  ret <2 x i64> %j
}
