; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=dse
; entry: f
; input: %a=&0+0 &0=00000000000000000000000000000000 skew=4

define void @f(ptr %a) {
  %i = getelementptr i32, ptr %a, i64 1
  store i32 0, ptr %i
  %j = getelementptr [8 x i8], ptr %a, i32 0, i64 5
  store volatile i8 0, ptr %j
  ret void
}
