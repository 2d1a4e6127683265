; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=btver1
; entry: f
; input: %a=0x2abc,0xffff,0xfffe,0x2abc,0x1,0xd332,0xd544,0xdf

define <8 x i64> @f(<8 x i16> %a) {
  %i = zext <8 x i16> %a to <8 x i64>
  ret <8 x i64> %i
}
