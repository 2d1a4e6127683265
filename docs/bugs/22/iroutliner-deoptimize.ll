; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v2 -ir-outlining-no-cost -passes=iroutliner

define void @f() {
  br i1 false, label %bb2, label %bb1

bb1:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
  ret void

bb2:
  br i1 false, label %bb4, label %bb3

bb3:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
  ret void

bb4:
  ret void
}

declare void @llvm.experimental.deoptimize.isVoid(...)
