; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=icelake-server
; entry: f
; input: %a=0x80,0x80

define <2 x i8> @f(<2 x i8> %a) {
  %i = ashr <2 x i8> %a, <i8 poison, i8 0>
  ret <2 x i8> %i
}
