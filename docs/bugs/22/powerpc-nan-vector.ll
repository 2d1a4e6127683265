; irsift-case 1
; target: llc-22 -mtriple=powerpc64le-unknown-linux-gnu
; entry: f
; input: %a=0xffc00000,0xffc00000,0x7fc00000,0x7fc00000,0xffc00000,0xffc00000,0x7fc00000,0xffc00000,0xffc00000,0xffc00000,0xffbfffff,0xffc00000,0x7fc00000

define <13 x float> @f(<13 x float> %a) {
  ret <13 x float> %a
}
