; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=attributor
; entry: f
; input: none

define void @f() {
  call void @f()
  ret void
}
