; irsift-case 1
; target: opt-14 -mtriple=riscv64-unknown-linux-gnu -passes=instcombine
; entry: f
; input: %a=0x41b00000,0x7fffffff

define <2 x float> @f(<2 x float> %a) {
  %i = fadd <2 x float> zeroinitializer, %a
  %j = shufflevector <2 x float> %i, <2 x float> %a, <2 x i32> <i32 0, i32 3>
  ret <2 x float> %j
}
