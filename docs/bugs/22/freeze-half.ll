; irsift-case 1
; target: llc-22 -mtriple=thumbv7a-linux-gnueabihf
; seed: 1288970966445559640
; entry: f
; input: %a=&0+0 %b=0x4056000000000000 %c=0x4048000000000000 %d=0x3e00,0x4200 %e=0xc7000000,0xdc8bea46,0x40d00000,0x80000000 %f=0x861a4bfb,0xff800000,0x9117907d,0x3f800000 %g=0xc1ff,0x41ff %h=0xfeff &0=03ff80fd005b07970452 skew=16

define i32 @f(ptr %a, double %b, double %c, <2 x half> %d, <4 x float> %e, <4 x float> %f, <2 x half> %g, half %h) {
  %i = freeze half %h
  store half %i, ptr %a
  %j = fptoui half %h to i32
  ret i32 %j
}
