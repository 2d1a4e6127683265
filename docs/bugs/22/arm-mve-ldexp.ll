; irsift-case 1
; target: llc-22 -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp

declare <4 x double> @llvm.ldexp.v4f64.v4i32(<4 x double>, <4 x i32>)

define <4 x double> @f(<4 x double> %a, <4 x i32> %b) {
  %i = call <4 x double> @llvm.ldexp.v4f64.v4i32(<4 x double> %a, <4 x i32> %b)
  ret <4 x double> %i
}
