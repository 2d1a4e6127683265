; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=reassociate
; entry: f
; input: %a=0x1

define i1 @f(i1 %a) {
  %i = mul i1 %a, true
  %j = shl nuw nsw i1 %i, false
  ret i1 %j
}
