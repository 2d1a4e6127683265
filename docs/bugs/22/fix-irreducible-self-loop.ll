; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=sapphirerapids -passes=fix-irreducible
; entry: f
; input: %a=0x1 %b=0x0 %c=0x0

define void @f(i1 %a, i32 %b, i1 %c) {
bb:
  br i1 %c, label %bb1, label %bb2

bb1:
  %i = phi i32 [ 4, %bb ], [ %b, %bb2 ]
  %j = icmp sgt i32 %i, 0
  br i1 %j, label %bb2, label %bb3

bb2:
  br i1 %a, label %bb1, label %bb2

bb3:
  ret void
}
