; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=znver2 -passes=module-inline
; entry: f2
; input: %a=&0+0 &0=00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000 skew=2

declare void @ext.take.f16(ptr)

define void @f(ptr byval([4 x i16]) dereferenceable(8) %a) {
  call void @ext.take.f16(ptr dereferenceable(8) %a)
  ret void
}

define void @f2(ptr dereferenceable(64) %a) {
  call void @f(ptr byval([4 x i16]) dereferenceable(34) %a)
  ret void
}
