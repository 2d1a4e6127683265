; irsift-case 1
; target: llc-22 -mtriple=loongarch64-linux-gnu -mattr=+d,-lsx
; seed: 7926415954278186586
; entry: f
; input: %a=&0+0 %b=0x0 %c=0x188fa8c0 %d=&1+0 %e=&2+0 %f=0x1 %g=0x80000000 %h=0x0 %a1=0xffffffff,0x0 %a2=&3+0 &0=0000008001000000 skew=16 &1=0000000013e5561f skew=16 &2=ffffffff00000000 skew=4 &3=ffffffff00000000 skew=8

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)

define void @f(ptr %a, i32 %b, i32 %c, ptr %d, ptr %e, i32 %f, i32 %g, i8 %h, <2 x i32> %a1, ptr %a2) {
  %i = alloca <2 x i32>
  store <2 x i32> %a1, ptr %i
  call void @llvm.memcpy.p0.p0.i32(ptr %a2, ptr %i, i32 8, i1 false)
  ret void
}
