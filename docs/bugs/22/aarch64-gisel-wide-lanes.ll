; irsift-case 1
; target: llc-22 -mtriple=aarch64-linux-gnu -O0
; seed: 9831293826770962236
; entry: f
; input: %a=0x18,0x3fffffffffffffffffffffffdf37fa99bcbb5da5

define <2 x i158> @f(<2 x i158> %a) {
  ret <2 x i158> %a
}
