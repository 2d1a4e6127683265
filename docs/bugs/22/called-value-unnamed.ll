; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=called-value-propagation
; entry: f
; input: none

declare i33 @0()

define i33 @1(i16 %a, i8 %b, <3 x i33> %c, <3 x i16> %d) {
  ret i33 0
}

define void @f(<3 x i33> %a, i1 %b) {
  %i = select i1 %b, ptr @0, ptr @1
  %j = call i33 %i(i16 0, i8 1, <3 x i33> %a, <3 x i16> zeroinitializer)
  ret void
}
