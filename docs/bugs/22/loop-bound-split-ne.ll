; irsift-case 1
; target: opt-22 -passes=loop-bound-split
; entry: f
; input: %a=0x7ffe

@g = global i16 0

define void @f(i16 %a) {
bb:
  br label %bb1

bb1:
  %i = phi i16 [ 0, %bb ], [ %k, %bb4 ]
  store i16 0, ptr @g
  %j = icmp uge i16 32766, %i
  br i1 %j, label %bb2, label %bb3

bb2:
  store i16 %a, ptr @g
  br label %bb4

bb3:
  br label %bb4

bb4:
  %k = add i16 %i, 1
  %l = icmp ne i16 %k, 8
  br i1 %l, label %bb1, label %bb5

bb5:
  ret void
}
