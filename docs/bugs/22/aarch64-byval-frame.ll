; irsift-case 1
; target: llc-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=apple-a14

declare void @f(float, ptr, ptr, i32, ptr byval([76 x float]), i32)

define void @f2() {
  call void @f(float poison, ptr null, ptr null, i32 0, ptr byval([76 x float]) null, i32 26)
  ret void
}
