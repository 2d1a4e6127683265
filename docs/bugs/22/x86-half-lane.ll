; irsift-case 1
; target: llc-22 -mtriple=i686-unknown-linux-gnu

define half @f(<2 x half> %a) {
  %i = extractelement <2 x half> %a, i32 1
  ret half %i
}
