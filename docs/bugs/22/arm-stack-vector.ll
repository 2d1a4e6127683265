; irsift-case 1
; target: llc-22 -mtriple=armv7a-unknown-linux-gnueabihf -mcpu=cortex-a15
; entry: f
; input: %a=&0+0 %b=&1+0 %c=0x0 %d=&2+0 %e=0x0,0x0,0x0,0x0 &0=0000000000000000 skew=16 &1=0000000000000000 skew=8 &2=0000000000000000 skew=16

define <4 x i8> @f(ptr %a, ptr %b, i8 %c, ptr %d, <4 x i8> %e) {
  %i = alloca <4 x i8>
  store <4 x i8> %e, ptr %i
  %j = load <4 x i8>, ptr %i
  ret <4 x i8> %j
}
