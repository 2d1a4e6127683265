; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -ir-outlining-no-cost -passes=iroutliner
; entry: f
; input: %a=0x0 %b=0x1

define i32 @f(i32 %a, i32 %b) {
  %i = icmp sgt i32 %a, %b
  %j = zext i1 %i to i32
  %k = icmp slt i32 %a, %b
  %l = zext i1 %k to i32
  %m = sub i32 %j, %l
  ret i32 %m
}
