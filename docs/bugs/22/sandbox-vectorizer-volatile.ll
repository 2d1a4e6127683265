; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v2 -passes=sandbox-vectorizer
; entry: f
; input: %a=&0+0 &0=0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000 skew=16

define void @f(ptr %a) {
  %i = alloca [64 x i8], align 16
  store [64 x i8] zeroinitializer, ptr %i
  %j = load i64, ptr %i
  %k = getelementptr i8, ptr %i, i64 8
  %l = load volatile i64, ptr %k
  %m = getelementptr i8, ptr %a, i64 112
  store i64 %j, ptr %m
  %n = getelementptr i8, ptr %a, i64 120
  store i64 %l, ptr %n
  ret void
}
