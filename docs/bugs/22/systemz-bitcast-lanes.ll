; irsift-case 1
; target: llc-22 -mtriple=s390x-unknown-linux-gnu -mcpu=z13
; entry: f
; input: %a=0x0,0x1,0x0,0x0,0x0,0x0,0x0,0x0,0x0

define <3 x i3> @f(<9 x i1> %a) {
  %i = bitcast <9 x i1> %a to <3 x i3>
  ret <3 x i3> %i
}
