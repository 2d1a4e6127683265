; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=apple-a14 -passes=loop-unroll
; entry: f
; input: %a=0x0 %b=0x7 %c=0x4cbb

define i32 @f(i32 %a, i32 %b, i32 %c) {
bb:
  br label %bb1

bb1:
  %i = phi i32 [ 0, %bb ], [ %l, %bb1 ]
  %j = phi i32 [ %a, %bb ], [ %k, %bb1 ]
  %k = sub i32 %j, %c
  %l = add i32 %i, 1
  %m = icmp ne i32 %l, %b
  br i1 %m, label %bb1, label %bb2

bb2:
  ret i32 %k
}
