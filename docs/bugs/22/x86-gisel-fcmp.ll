; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -global-isel

define i1 @f() {
  %i = fcmp oeq half poison, poison
  ret i1 %i
}
