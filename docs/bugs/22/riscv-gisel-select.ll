; irsift-case 1
; target: llc-22 -mtriple=riscv64-unknown-linux-gnu -mattr=+m,+f,+d,+v,+zfh,+zba,+zbb,+zbs -O0 -global-isel

define half @f() {
  %i = select i1 false, half poison, half poison
  ret half %i
}
