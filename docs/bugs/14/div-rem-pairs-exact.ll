; irsift-case 1
; target: opt-14 -mtriple=riscv64-unknown-linux-gnu -passes=div-rem-pairs
; entry: f
; input: %a=&0+0 %b=0x1 %c=0x3 &0=000000000100000001000000 skew=16

define i32 @f(i8* %a, i32 %b, i32 %c) {
  %i = sdiv exact i32 %b, %c
  %j = bitcast i8* %a to i32*
  store i32 %i, i32* %j
  %k = srem i32 %b, %c
  ret i32 %k
}
