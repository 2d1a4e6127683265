; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=sapphirerapids -passes=instcombine
; entry: f
; input: %a=0x80000000

define i32 @f(i32 %a) {
  %i = uitofp i32 %a to half
  %j = fmul half 0xH0000, %i
  %k = insertelement <2 x half> poison, half %j, i32 0
  %l = extractelement <2 x half> %k, i32 0
  %m = bitcast half %l to i16
  %n = sext i16 %m to i32
  ret i32 %n
}
