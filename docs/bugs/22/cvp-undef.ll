; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v3 -passes=correlated-propagation
; entry: f
; input: %a=&0+0 %b=0x0 &0=000000000000 skew=16

define void @f(ptr %a, i1 %b) {
  %i = select i1 %b, i16 1, i16 undef
  %j = add i16 %i, 1
  store i16 %j, ptr %a
  ret void
}
