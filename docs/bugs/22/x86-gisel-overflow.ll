; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=icelake-server -global-isel

declare { i111, i1 } @llvm.usub.with.overflow.i111(i111, i111)

define i1 @f() {
  %i = call { i111, i1 } @llvm.usub.with.overflow.i111(i111 0, i111 0)
  %j = extractvalue { i111, i1 } %i, 1
  ret i1 %j
}
