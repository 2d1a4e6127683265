; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=sapphirerapids -global-isel

define half @f(half %a) {
  %i = fneg half %a
  ret half %i
}
