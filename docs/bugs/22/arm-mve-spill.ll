; irsift-case 1
; target: llc-22 -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp

define <2 x i32> @f(<2 x i32> %a, <2 x double> %b, ptr %c, ptr %d, ptr %e, i1 %f, <2 x i32> %g, <2 x i32> %h, double %a1) {
  br label %bb1

bb1:
  br i1 %f, label %bb1, label %bb2

bb2:
  %i = xor <2 x i32> %g, %h
  store <2 x i32> %i, ptr %e
  %j = fadd <2 x double> zeroinitializer, %b
  store <2 x double> %j, ptr %c
  store double %a1, ptr %d
  ret <2 x i32> %a
}
