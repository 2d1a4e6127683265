; irsift-case 1
; target: llc-22 -mtriple=riscv32-linux-gnu
; seed: 11994254021619787427
; entry: f
; input: %a=0x0,0x2a5b2,0x2d2e,0x2d2e,0x2a5b2,0x2a5b2,0x0,0x0,0x2a5b2,0x0,0x2d2e,0x0

define <12 x i16> @f(<12 x i32> %a) {
  %i = ashr exact <12 x i32> %a, <i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16>
  %j = trunc <12 x i32> %i to <12 x i16>
  ret <12 x i16> %j
}
