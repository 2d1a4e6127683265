; irsift-case 1
; target: llc-22 -mtriple=powerpc64-unknown-linux-gnu -mcpu=pwr10

define <3 x i16> @f(<3 x i16> %a) {
  %i = shufflevector <3 x i16> zeroinitializer, <3 x i16> %a, <3 x i32> <i32 1, i32 4, i32 1>
  %j = add <3 x i16> <i16 4, i16 4, i16 4>, %i
  ret <3 x i16> %j
}
