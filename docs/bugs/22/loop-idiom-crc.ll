; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -passes=loop-idiom
; entry: f
; input: %a=&0+0 &0=018afe808002fffefe080107 skew=16

define i32 @f(ptr %a) {
bb:
  br label %bb1

bb1:
  %i = phi i32 [ 0, %bb ], [ %n, %bb1 ]
  %j = phi i32 [ 0, %bb ], [ %o, %bb1 ]
  %k = icmp slt i32 %i, 0
  %l = shl i32 %i, 1
  %m = xor i32 %l, 9
  %n = select i1 %k, i32 %m, i32 %l
  %o = add i32 %j, 1
  %p = icmp ne i32 %o, 8
  br i1 %p, label %bb1, label %bb2

bb2:
  store i32 %n, ptr %a
  ret i32 %i
}
