; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=apple-a14 -ir-outlining-no-cost -passes=iroutliner

declare i32 @llvm.abs.i32(i32, i1)

define void @f(ptr %a) {
  %i = call i32 @llvm.abs.i32(i32 0, i1 true)
  store i32 %i, ptr %a
  ret void
}

define void @f2(ptr %a) {
  %i = call i32 @llvm.abs.i32(i32 0, i1 false)
  store i32 %i, ptr %a
  ret void
}
