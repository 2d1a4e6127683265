; irsift-case 1
; target: llc-22 -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp

declare void @f(<3 x half>, <3 x half>, float, float, <3 x half>, float, <3 x half>)

define void @f2(half %a) {
  %i = insertelement <3 x half> poison, half %a, i32 0
  %j = shufflevector <3 x half> %i, <3 x half> poison, <3 x i32> zeroinitializer
  call void @f(<3 x half> %j, <3 x half> %j, float poison, float poison, <3 x half> poison, float poison, <3 x half> %j)
  ret void
}
