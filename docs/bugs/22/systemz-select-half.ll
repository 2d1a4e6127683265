; irsift-case 1
; target: llc-22 -mtriple=s390x-linux-gnu -mcpu=z13
; seed: 4803865492550475393
; entry: f
; input: %a=0x1 %b=0xffff %c=0xffff world=45881

define half @f(i1 %a, half %b, half %c) {
  %i = select i1 %a, half %b, half %c
  ret half %i
}
