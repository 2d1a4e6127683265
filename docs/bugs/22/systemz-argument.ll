; irsift-case 1
; target: llc-22 -mtriple=s390x-unknown-linux-gnu -mcpu=z13 -O0

define void @f(<7 x half> %a) {
  %i = extractelement <7 x half> %a, i32 0
  ret void
}
