; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -passes=vector-combine
; entry: f
; input: %a=0x1218 %b=0x8

define <2 x i16> @f(i16 %a, i16 %b) {
  %i = mul i16 %a, %b
  %j = insertelement <2 x i16> poison, i16 %i, i32 0
  %k = mul nsw <2 x i16> %j, <i16 1, i16 1>
  ret <2 x i16> %k
}
