; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu '-passes=separate-const-offset-from-gep<lower-gep>'
; entry: f
; input: %a=0x0 %b=0x0 %c=0x8

@g = global [23 x float] zeroinitializer

define void @f(i1 %a, float %b, i64 %c) {
  br label %bb1

bb1:
  %i = add i64 %c, -1
  %j = getelementptr float, ptr @g, i64 %i
  store float %b, ptr %j
  br i1 %a, label %bb1, label %bb2

bb2:
  ret void
}
