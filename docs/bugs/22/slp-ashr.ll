; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -mattr=+m,+f,+d,+v -slp-threshold=-5 -passes=slp-vectorizer
; entry: f
; input: %a=&0+0 %b=0x0 %c=0x80000000000000000000000000000000 &0=000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000 skew=16

define void @f(ptr %a, i128 %b, i128 %c) {
  %i = ashr i128 %b, 1
  %j = getelementptr i8, ptr %a, i64 32
  store i128 %i, ptr %j
  %k = add i128 0, %c
  %l = getelementptr i8, ptr %a, i64 48
  store i128 %k, ptr %l
  ret void
}
