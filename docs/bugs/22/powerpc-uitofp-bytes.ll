; irsift-case 1
; target: llc-22 -mtriple=powerpc64-linux-gnu -mcpu=pwr9
; seed: 12911698221350807827
; entry: f
; input: %a=0x3,0x1

define <2 x float> @f(<2 x i8> %a) {
  %i = uitofp <2 x i8> %a to <2 x float>
  ret <2 x float> %i
}
