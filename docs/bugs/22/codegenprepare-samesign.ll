; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu '-passes=require<profile-summary>,codegenprepare'
; entry: f
; input: %a=0xfd

define i1 @f(i8 %a) {
  %i = icmp samesign sgt i8 0, %a
  %j = freeze i1 %i
  ret i1 %j
}
