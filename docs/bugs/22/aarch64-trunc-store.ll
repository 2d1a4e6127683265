; irsift-case 1
; target: llc-22 -mtriple=aarch64-linux-gnu
; seed: 15028609503608163666
; entry: f
; input: %a=&0+64 %b=0x0,0x0,0x1 &0=ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff0000000000000000ffffffffffffffff0000000000000000ffffffffffffffff010000000000000021d207

define void @f(ptr %a, <3 x i64> %b) {
  %i = trunc <3 x i64> %b to <3 x i8>
  store <3 x i8> %i, ptr %a
  ret void
}
