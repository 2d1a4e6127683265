; irsift-case 1
; target: llc-22 -mtriple=i686-unknown-linux-gnu

declare <2 x double> @llvm.minimum.v2f64(<2 x double>, <2 x double>)

define <2 x double> @f(<2 x double> %a) {
  %i = call <2 x double> @llvm.minimum.v2f64(<2 x double> %a, <2 x double> zeroinitializer)
  ret <2 x double> %i
}
