; irsift-case 1
; target: llc-22 -mtriple=mips64el-unknown-linux-gnuabi64 -mcpu=mips64r6
; entry: f
; input: %a=0x1 %b=0x0 %c=0x1 %d=0x1

define i1 @f(i1 %a, i1 %b, i1 %c, i1 %d) {
bb:
  %i = add i1 %a, false
  %j = icmp sle i1 %i, %a
  %k = and i1 %d, %j
  br i1 %k, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  %l = phi i1 [ %b, %bb ], [ %c, %bb1 ]
  ret i1 %l
}
