; irsift-case 1
; target: llc-22 -mtriple=mips64el-unknown-linux-gnuabi64 -mcpu=mips64r6

define <3 x float> @f(double %a, <3 x float> %b, i8 %c, <3 x float> %d, ptr %e, i1 %f, ptr %g) {
bb:
  store i8 %c, ptr %e
  %i = fcmp oge double %a, -0.000000e+00
  %j = select i1 %i, <3 x float> <float 0x7FF8000000000000, float 0x7FF8000000000000, float 0x7FF8000000000000>, <3 x float> %b
  %k = fcmp oge <3 x float> %d, %d
  %l = zext <3 x i1> %k to <3 x i8>
  store <3 x i8> %l, ptr %g
  br label %bb1

bb1:
  br i1 %f, label %bb1, label %bb2

bb2:
  ret <3 x float> %j
}
