; irsift-case 1
; target: llc-22 -mtriple=powerpc64le-unknown-linux-gnu -mcpu=pwr10
; entry: f
; input: %a=&0+0 &0=0a0200fc02817c818080fcb607fc0403 skew=2

define void @f(ptr %a) {
  %i = getelementptr i16, ptr %a, i16 3
  %j = atomicrmw umax ptr %i, i16 -32767 acquire
  ret void
}
