; irsift-case 1
; target: llc-22 -mtriple=wasm32-unknown-unknown -mattr=+simd128
; seed: 15170219988705166002
; entry: f
; input: %a=0x8002,0xffff,0x7ffe %b=0x0,0x8,0xf

define <3 x i16> @f(<3 x i16> %a, <3 x i16> %b) {
  %i = lshr <3 x i16> %a, %b
  ret <3 x i16> %i
}
