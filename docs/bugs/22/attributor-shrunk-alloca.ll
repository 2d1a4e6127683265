; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=apple-a14 -passes=attributor
; entry: f
; input: none

define void @f() {
  %i = alloca { i8, ptr }
  call void @f1(ptr %i, i8 -27)
  ret void
}

define void @f1(ptr %a, i8 %b) {
  store i8 %b, ptr %a
  ret void
}
