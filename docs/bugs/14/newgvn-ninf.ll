; irsift-case 1
; target: opt-14 -mtriple=aarch64-unknown-linux-gnu -passes=newgvn
; entry: f
; input: %a=&0+0 %b=0x4000000000000000 &0=01000000020000001a skew=16

define i8 @f(i8* %a, double %b) {
  %i = fcmp ninf oeq double %b, 0x7FF0000000000000
  %j = zext i1 %i to i8
  store i8 %j, i8* %a
  %k = fcmp oeq double %b, 0x7FF0000000000000
  %l = zext i1 %k to i8
  ret i8 %l
}
