; irsift-case 1
; target: llc-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=neoverse-v1 -global-isel

define i32 @f(i16 %a, ptr %new.out8) {
  %i = trunc i16 %a to i8
  %j = freeze i8 %i
  store i8 %j, ptr %new.out8
  %k = zext i16 %a to i32
  %l = freeze i32 %k
  ret i32 %l
}
