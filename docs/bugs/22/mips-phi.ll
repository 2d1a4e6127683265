; irsift-case 1
; target: llc-22 -mtriple=mips64el-unknown-linux-gnuabi64 -mcpu=mips64r6 -O0

define <16 x i1> @f(<16 x double> %a) {
  %i = fcmp ogt <16 x double> %a, <double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00, double -1.000000e+00>
  %j = fcmp olt <16 x double> %a, zeroinitializer
  %k = and <16 x i1> %i, %j
  ret <16 x i1> %k
}
