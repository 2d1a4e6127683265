; irsift-case 1
; target: opt-22 -passes=slp-vectorizer
; entry: f
; input: %a=&0+0 %b=0x0 &0=ffffffff01000000ffffff7fffffffff00000000ffffff7fffffff7fffffffffe2b5a6670000000001000000ffffffff010000000000000000000000ffffffff00000000ffffffffffffff7fffffffffffffffff0100000001000000000000800000008001000000 skew=16

target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %a, double %b) {
  %i = fsub double %b, -0.000000e+00
  %j = getelementptr i8, ptr %a, i64 80
  store double %i, ptr %j
  %k = getelementptr i8, ptr %a, i64 88
  store double 0x7FF8000000000001, ptr %k
  ret void
}
