; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=icelake-server -jump-threading-across-loop-headers -passes=jump-threading
; entry: f
; input: %a=0x6 %b=0x0

define void @f(i32 %a, i1 %b) {
bb:
  br label %bb1

bb1:
  br label %bb2

bb2:
  %i = phi i32 [ %a, %bb1 ], [ %j, %bb3 ]
  %j = add i32 %i, -1
  %k = icmp sgt i32 %j, 0
  br i1 %k, label %bb3, label %bb4

bb3:
  br i1 %b, label %bb1, label %bb2

bb4:
  ret void
}
