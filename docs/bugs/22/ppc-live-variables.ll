; irsift-case 1
; target: llc-22 -mtriple=powerpc64-unknown-linux-gnu -mcpu=pwr7 -O1

define i8 @f(i8 %a) {
bb:
  %i = atomicrmw xor ptr null, i32 0 release
  %j = icmp eq i8 0, 0
  br i1 %j, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  %k = phi i8 [ %a, %bb ], [ 0, %bb1 ]
  ret i8 %k
}
