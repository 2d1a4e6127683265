; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v3 -passes=attributor
; entry: f
; input: %a=0x0

declare ptr @malloc(i64) #0

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @f(i8 %a) {
  %i = call ptr @malloc(i64 32)
  call void @llvm.memset.p0.i64(ptr align 2 %i, i8 %a, i64 32, i1 false)
  ret void
}

attributes #0 = { allockind("alloc,uninitialized") allocsize(0) }
