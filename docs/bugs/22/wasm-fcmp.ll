; irsift-case 1
; target: llc-22 -mtriple=wasm32-unknown-unknown -mattr=+simd128

define <2 x i1> @f(<2 x half> %a, <2 x half> %b) {
  %i = fcmp uno <2 x half> %a, %b
  ret <2 x i1> %i
}
