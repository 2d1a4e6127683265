; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=znver2 -passes=attributor-cgscc,dse
; entry: f
; input: none

define i32 @f() {
  %i = alloca [1 x i32]
  %j = alloca [1 x i32]
  store [1 x i32] [i32 -2147483647], ptr %j
  store [1 x i32] zeroinitializer, ptr %i
  %k = load i32, ptr %i
  %l = getelementptr [1 x i32], ptr %j, i64 0, i32 %k
  %m = load i32, ptr %l
  ret i32 %m
}
