; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=bdver2 -passes=instcombine
; entry: f
; input: %a=0x0

declare i16 @llvm.umax.i16(i16, i16)

define i16 @f(i16 %a) {
  %i = call i16 @llvm.umax.i16(i16 5827, i16 range(i16 -23660, 22) %a)
  ret i16 %i
}
