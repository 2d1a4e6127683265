; irsift-case 1
; target: llc-22 -mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r6
; seed: 6364963780797758412
; entry: f
; input: %a=0x382ac3f9,0x382ac3f9,0x382ac3f9,0x3e900000,0xb82ac3f9,0xc633827b,0xb82ac3f9,0xb82ac3f9 %b=0xb82ac3f9,0xb82ac3f8,0x382ac3f8,0xb82ac3f9,0xb82ac3f9,0x382ac3f9,0xc633827b,0x3ee00000

define <8 x i1> @f(<8 x float> %a, <8 x float> %b) {
  %i = fcmp nnan ugt <8 x float> %a, %b
  ret <8 x i1> %i
}
