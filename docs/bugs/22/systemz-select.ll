; irsift-case 1
; target: llc-22 -mtriple=s390x-unknown-linux-gnu -mcpu=z13

define void @f(ptr %a, <2 x half> %b, <2 x i1> %c) {
  %i = select <2 x i1> %c, <2 x half> zeroinitializer, <2 x half> %b
  %j = bitcast <2 x half> %i to <2 x i16>
  %k = extractelement <2 x i16> %j, i32 0
  store i16 %k, ptr %a
  ret void
}
