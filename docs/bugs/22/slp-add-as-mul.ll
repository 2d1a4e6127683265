; irsift-case 1
; target: opt-22 -passes=slp-vectorizer
; entry: f
; input: %a=&0+64 %b=0x1 &0=0300000000000000000000000000000002000000000000000600000000000000020000000000000001000000000000000500000000000000000000000000000006000000000000000c00000000000000

target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %a, i16 %b) {
  %i = add i16 %b, 0
  %j = getelementptr i8, ptr %a, i64 4
  store i16 %i, ptr %j
  %k = mul i16 %b, -2
  %l = getelementptr i8, ptr %a, i64 6
  store i16 %k, ptr %l
  ret void
}
