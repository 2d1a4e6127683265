; irsift-case 1
; target: llc-22 -mtriple=armv7a-unknown-linux-gnueabihf -mcpu=cortex-a55

declare <2 x double> @llvm.canonicalize.v2f64(<2 x double>)

define <2 x double> @f(<2 x double> %a) {
  %i = call <2 x double> @llvm.canonicalize.v2f64(<2 x double> %a)
  ret <2 x double> %i
}
