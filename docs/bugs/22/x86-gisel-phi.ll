; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v2 -global-isel

define i64 @f(i1 %a, i1 %b, i1 %c) {
bb:
  br i1 %c, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  %i = phi i1 [ %a, %bb ], [ %b, %bb1 ]
  %j = zext i1 %i to i64
  ret i64 %j
}
