; irsift-case 1
; target: llc-22 -mtriple=powerpc64-linux-gnu -O0
; seed: 629447102898702784
; entry: f2
; input: %a=&0+0 %b=0xffff %c=0x80000000,0x0 %d=&1+0 %e=0x0 %f=0x0 %g=0x0 %h=0x0 %a1=0x3ff0000000000000,0xbd60664a18abeef8 %a2=0x0 &0=ff skew=16 &1=0000000037419b900000000100000000ffffffff000000017fffffff00000001 skew=32

define fastcc void @f(double %a, ptr byval(<3 x double>) align 32 %b, i32 %c) {
  ret void
}

define fastcc void @f1(ptr byval(<3 x double>) align 32 %a) {
  ret void
}

define void @f2(ptr %a, i16 %b, <2 x i32> %c, ptr %d, i32 %e, i32 %f, i32 %g, i32 %h, <2 x double> %a1, i32 %a2) {
  call fastcc void @f(double 0.000000e+00, ptr byval(<3 x double>) align 32 %d, i32 %e)
  call fastcc void @f1(ptr byval(<3 x double>) align 32 %d)
  ret void
}
