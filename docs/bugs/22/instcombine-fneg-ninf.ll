; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=apple-a14 -passes=instcombine
; entry: f
; input: %a=0x7c00

define half @f(half %a) {
  %i = fdiv half %a, %a
  %j = fneg ninf half %i
  ret half %j
}
