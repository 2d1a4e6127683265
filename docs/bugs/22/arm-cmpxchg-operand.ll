; irsift-case 1
; target: llc-22 -mtriple=thumbv7a-linux-gnueabihf -O0
; seed: 8647900683875037463
; entry: f
; input: %a=&0+0 %b=0x703 %c=0x4 &0=0307 skew=16

define i1 @f(ptr %a, i16 %b, i16 %c) {
  %i = or i16 %c, -111
  %j = cmpxchg ptr %a, i16 %i, i16 %i acq_rel monotonic
  %k = icmp slt i16 %b, %i
  ret i1 %k
}
