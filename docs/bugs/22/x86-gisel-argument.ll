; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=bdver2 -global-isel

define void @f(<3 x half> %a) {
  ret void
}
