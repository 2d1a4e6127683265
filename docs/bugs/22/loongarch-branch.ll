; irsift-case 1
; target: llc-22 -mtriple=loongarch64-unknown-linux-gnu

define i16 @f(half %a, i8 %b) {
  %i = fcmp fast une half %a, 0xH4400
  %j = zext i1 %i to i16
  %k = select i1 %i, i16 %j, i16 undef
  br i1 %i, label %bb1, label %bb2

bb1:
  %l = sitofp i8 %b to half
  br label %bb2

bb2:
  ret i16 %k
}
