; irsift-case 1
; target: llc-22 -mtriple=s390x-unknown-linux-gnu -mcpu=z15

define <2 x i8> @f(<2 x half> %a) {
  %i = bitcast <2 x half> %a to <2 x i16>
  %j = trunc <2 x i16> %i to <2 x i8>
  ret <2 x i8> %j
}
