; irsift-case 1
; target: llc-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=neoverse-v1

define half @f(<2 x i8> %a) {
  %i = bitcast <2 x i8> %a to half
  ret half %i
}
