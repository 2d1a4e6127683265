; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=sapphirerapids -loop-interchange-profitabilities=ignore -passes=loop-interchange
; entry: f
; input: %a=0x0 %b=0x0

define i16 @f(i1 %a, i16 %b) {
bb:
  br label %bb1

bb1:
  %i = phi i16 [ 0, %bb ], [ %m, %bb3 ]
  br i1 %a, label %bb2, label %bb3

bb2:
  %j = phi i16 [ 0, %bb1 ], [ %k, %bb2 ]
  %k = add i16 %j, 1
  %l = icmp slt i16 %k, %b
  br i1 %l, label %bb2, label %bb3

bb3:
  %m = add i16 %i, 1
  %n = icmp slt i16 %m, 3
  br i1 %n, label %bb1, label %bb4

bb4:
  ret i16 %i
}
