; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v2 -global-isel

define <2 x i104> @f(<2 x i103> %a, <2 x i103> %b, i1 %c) {
bb:
  br i1 %c, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  %i = phi <2 x i103> [ %a, %bb ], [ %b, %bb1 ]
  %j = zext <2 x i103> %i to <2 x i104>
  ret <2 x i104> %j
}
