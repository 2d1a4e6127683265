; irsift-case 1
; target: llc-22 -mtriple=loongarch64-linux-gnu -mattr=+d,-lsx
; seed: 10156791196080958461
; entry: f
; input: %a=0x8001 world=36835

define <1 x i16> @f(<1 x i16> %a) {
  %i = lshr <1 x i16> %a, <i16 2>
  ret <1 x i16> %i
}
