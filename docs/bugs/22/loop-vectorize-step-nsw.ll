; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -mattr=+m,+f,+d,+v -passes=loop-vectorize
; entry: f
; input: %a=&0+0 %b=0x13 &0=000000000000000000 skew=1 vscale=2

define void @f(ptr %a, i8 %b) {
bb:
  br label %bb1

bb1:
  %i = phi i8 [ 0, %bb ], [ %l, %bb1 ]
  %j = phi i8 [ 32, %bb ], [ %k, %bb1 ]
  %k = sub nsw i8 %j, %b
  store i8 %j, ptr %a
  %l = add i8 %i, 1
  %m = icmp ne i8 %l, 8
  br i1 %m, label %bb1, label %bb2

bb2:
  ret void
}
