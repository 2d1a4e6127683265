; irsift-case 1
; target: llc-22 -mtriple=powerpc64-linux-gnu -mcpu=pwr10
; seed: 3503439663788352374
; entry: f1
; input: %a=0x8000000000000000,0x8000000000000000,0x8000000000000000,0x0 %b=0x0 %c=0x81a94a7b %d=0x4af47a,0x4af47a,0x4af47a,0x4af47a %e=0x1

define i16 @f(double %a, <4 x i24> %b, <4 x double> %c, i1 signext %d) {
  %i = xor i1 %d, true
  %j = sext i1 %i to i16
  ret i16 %j
}

define i16 @f1(<4 x double> %a, i16 %b, i32 %c, <4 x i24> %d, i1 %e) {
  %i = call i16 @f(double 0.000000e+00, <4 x i24> %d, <4 x double> zeroinitializer, i1 signext %e)
  ret i16 %i
}
