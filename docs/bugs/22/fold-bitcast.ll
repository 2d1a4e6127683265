; irsift-case 1
; target: opt-22 -passes=early-cse
; entry: f
; input: %a=&0+0 &0=e10180000180000067a507001000 skew=16

define void @f(ptr %a) {
  %i = bitcast <2 x i24> <i24 1, i24 0> to <3 x i16>
  store <3 x i16> %i, ptr %a
  ret void
}
