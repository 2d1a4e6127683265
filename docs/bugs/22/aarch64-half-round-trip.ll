; irsift-case 1
; target: llc-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=apple-a14
; entry: f
; input: %a=0x7bff vscale=1

define half @f(half %a) {
  %i = fptosi half %a to i32
  %j = sitofp i32 %i to half
  ret half %j
}
