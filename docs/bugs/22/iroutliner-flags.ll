; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=apple-a14 -ir-outlining-no-cost -passes=iroutliner
; entry: f
; input: %a=0x0,0x0 %b=0x7fc00000,0xffc00000

define <2 x float> @f(<2 x float> %a, <2 x float> %b) {
  %i = fadd nnan <2 x float> %a, zeroinitializer
  br label %bb1

bb1:
  %j = fadd <2 x float> %i, %b
  br label %bb2

bb2:
  ret <2 x float> %j
}
