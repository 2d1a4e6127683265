; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=loop-idiom
; entry: f
; input: %a=0x1 %b=0x1

define i32 @f(i2 %a, i32 %b) {
bb:
  br label %bb1

bb1:
  %i = phi i2 [ %a, %bb ], [ %k, %bb1 ]
  %j = phi i32 [ %b, %bb ], [ %l, %bb1 ]
  %k = shl i2 %i, 1
  %l = add i32 %j, 1
  %m = icmp eq i2 %k, 0
  br i1 %m, label %bb2, label %bb1

bb2:
  ret i32 %j
}
