; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v2 -global-isel -global-isel-abort=0
; entry: f
; input: %a=&0+0 %b=0x0,0x0 %c=&1+0 %d=0x0 %e=0x0 %f=0x0 %g=0xffffffffffffffffffffffffffffffff %h=0x0 &0=0000000000000000 skew=16 &1=0000000000000000 skew=16

define i64 @f(ptr %a, <2 x i32> %b, ptr %c, i64 %d, i32 %e, i64 %f, i128 %g, i64 %h) {
  ret i64 %h
}
