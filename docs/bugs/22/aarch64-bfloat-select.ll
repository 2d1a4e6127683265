; irsift-case 1
; target: llc-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=neoverse-v1

define <8 x bfloat> @f(<8 x bfloat> %a, <8 x bfloat> %b) {
  %i = fcmp reassoc nnan nsz arcp olt <8 x bfloat> %a, %b
  %j = select <8 x i1> %i, <8 x bfloat> %b, <8 x bfloat> %a
  ret <8 x bfloat> %j
}
