; irsift-case 1
; target: llc-22 -mtriple=s390x-linux-gnu -mcpu=z13
; seed: 14195976627922023024
; entry: f2
; input: %a=&0+0 &0=0000000000000001000000000000000100000000000000050000000000000006 skew=16 world=49413

define void @f(ptr byval([3 x i64]) align 8 %a) {
  store i64 -22, ptr %a
  ret void
}

define void @f2(ptr %a) {
  call void @f(ptr byval([3 x i64]) align 8 %a)
  ret void
}
