; irsift-case 1
; target: llc-22 -mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,+v,+zba,+zbb,+zbs
; seed: 2183176324200586917
; entry: f
; input: %a=0x0 %b=0x8000 vscale=8

define half @f(half %a, half %b) {
  %i = fcmp nnan ugt half %a, %b
  %j = select i1 %i, half %a, half %b
  ret half %j
}
