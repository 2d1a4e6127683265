; irsift-case 1
; target: opt-14 -mtriple=aarch64-unknown-linux-gnu -mcpu=neoverse-v1 -passes=correlated-propagation
; entry: f
; input: %a=0x1 %b=0x1

define i1 @f(i1 %a, i1 %b) {
  %i = mul i1 %a, %b
  ret i1 %i
}
