; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v3 -passes=flatten-cfg
; entry: f
; input: %a=0x80000000000000000000000000000000 %b=0x0

define void @f(i128 %a, i1 %b) {
  br i1 %b, label %bb1, label %bb3

bb1:
  %i = icmp samesign ugt i128 %a, 8
  br i1 %i, label %bb2, label %bb3

bb2:
  br label %bb3

bb3:
  ret void
}
