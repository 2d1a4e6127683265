; irsift-case 1
; target: llc-22 -mtriple=powerpc64le-unknown-linux-gnu -mcpu=pwr10

declare fp128 @llvm.copysign.f128(fp128, fp128)

define fp128 @f(float %a) {
  %i = fpext float %a to fp128
  %j = call fp128 @llvm.copysign.f128(fp128 poison, fp128 %i)
  ret fp128 %j
}
