; irsift-case 1
; target: llc-22 -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp

declare <2 x i16> @llvm.umax.v2i16(<2 x i16>, <2 x i16>)

define <2 x i16> @f(i16 %a) {
  %i = insertelement <2 x i16> zeroinitializer, i16 %a, i32 1
  %j = shufflevector <2 x i16> %i, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %k = call <2 x i16> @llvm.umax.v2i16(<2 x i16> %i, <2 x i16> %j)
  ret <2 x i16> %k
}
