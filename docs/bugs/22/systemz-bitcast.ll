; irsift-case 1
; target: llc-22 -mtriple=s390x-unknown-linux-gnu -mcpu=z15

define <10 x half> @f(<10 x i16> %a) {
  %i = bitcast <10 x i16> %a to <10 x half>
  ret <10 x half> %i
}
