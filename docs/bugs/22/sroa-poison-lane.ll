; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=znver2 -passes=sroa
; entry: f
; input: %a=&0+0 %b=0x0,poison &0=00000000000000000000000000000000 skew=16

define <4 x half> @f(ptr %a, <2 x i32> %b) {
  %i = alloca [2 x i32], align 16
  store <2 x i32> %b, ptr %i
  %j = load <2 x i32>, ptr %i
  %k = load i64, ptr %i
  %l = icmp slt i64 0, %k
  %m = zext i1 %l to i64
  %n = bitcast i64 %m to <4 x half>
  store <2 x i32> %j, ptr %a
  ret <4 x half> %n
}
