; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v3 -passes=slp-vectorizer
; entry: f
; input: %a=&0+0 %b=0x0 %c=0xff &0=ea250000ffff7f000f148c9a000080ffffff7f0005000000 skew=16

define void @f(ptr %a, i16 %b, i16 %c) {
  %i = shl i16 %c, 8
  %j = getelementptr i8, ptr %a, i64 10
  store i16 %i, ptr %j
  %k = sub i16 0, %b
  %l = getelementptr i8, ptr %a, i64 12
  store i16 %k, ptr %l
  %m = mul nuw nsw i16 %b, 5
  %n = getelementptr i8, ptr %a, i64 14
  store i16 %m, ptr %n
  %o = shl i16 %b, 15
  %p = getelementptr i8, ptr %a, i64 16
  store i16 %o, ptr %p
  ret void
}
