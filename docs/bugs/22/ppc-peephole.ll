; irsift-case 1
; target: llc-22 -mtriple=powerpc64le-unknown-linux-gnu -O0

define i64 @f(i64 %a) {
bb:
  %i = srem i64 %a, 4
  %j = icmp slt i64 %i, 0
  %k = select i1 %j, i64 0, i64 %i
  %l = or i64 0, 0
  %m = icmp ne i64 0, %l
  br i1 %m, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  ret i64 %k
}
