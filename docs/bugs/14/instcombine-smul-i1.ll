; irsift-case 1
; target: opt-14 -mtriple=aarch64-unknown-linux-gnu -passes=instcombine
; entry: f
; input: %a=0x1

declare { i1, i1 } @llvm.smul.with.overflow.i1(i1, i1)

define { i1, i1 } @f(i1 %a) {
  %i = call { i1, i1 } @llvm.smul.with.overflow.i1(i1 true, i1 %a)
  ret { i1, i1 } %i
}
