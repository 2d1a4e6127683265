; irsift-case 1
; target: llc-22 -mtriple=riscv64-unknown-linux-gnu -mattr=+m,+f,+d,+v

declare <4 x i1> @llvm.fptosi.sat.v4i1.v4f64(<4 x double>)

define <4 x i1> @f() {
  %i = call <4 x i1> @llvm.fptosi.sat.v4i1.v4f64(<4 x double> poison)
  ret <4 x i1> %i
}
