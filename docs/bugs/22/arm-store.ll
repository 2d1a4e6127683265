; irsift-case 1
; target: llc-22 -mtriple=armv7a-unknown-linux-gnueabihf

define void @f(ptr %a, <2 x i16> %b) {
  %i = and <2 x i16> %b, <i16 1, i16 1>
  %j = shl <2 x i16> <i16 1, i16 1>, %i
  %k = uitofp <2 x i16> %j to <2 x double>
  %l = fdiv <2 x double> <double 1.000000e+00, double poison>, %k
  store <2 x double> %l, ptr %a
  ret void
}
