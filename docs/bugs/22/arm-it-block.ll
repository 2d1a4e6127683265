; irsift-case 1
; target: llc-22 -mtriple=thumbv7a-unknown-linux-gnueabihf -mcpu=cortex-a55

define void @f(ptr %a, i1 %b, double %c, ptr %new.out60) {
  %i = bitcast double %c to i64
  br i1 %b, label %bb1, label %bb2

bb1:
  store i32 0, ptr %a
  %j = trunc i64 %i to i32
  store i32 %j, ptr %new.out60
  br label %bb2

bb2:
  ret void
}
