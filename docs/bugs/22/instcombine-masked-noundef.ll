; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v3 -passes=instcombine
; entry: f
; input: %a=&0+0 %b=0x0,0x0 &0=0000000000000000 skew=16

declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, <2 x i1>, <2 x i32>)

define i32 @f(ptr %a, <2 x i1> %b) {
  %i = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %a, <2 x i1> %b, <2 x i32> noundef zeroinitializer)
  %j = extractelement <2 x i32> %i, i32 0
  ret i32 %j
}
