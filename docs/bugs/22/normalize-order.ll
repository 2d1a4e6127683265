; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=normalize
; entry: f
; input: %a=&0+0 %b=0x0 &0=ffffff7f skew=4

define i32 @f(ptr %a, i32 %b) {
  %i = load i32, ptr %a
  store i32 %b, ptr %a
  ret i32 %i
}
