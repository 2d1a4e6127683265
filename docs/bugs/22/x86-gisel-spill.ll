; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=sapphirerapids -global-isel

define i8 @f(ptr %a, ptr %b, ptr %c, i16 %d, ptr %e, i1 %f) {
  %i = call i16 null(i8 0, i16 %d)
  store ptr %b, ptr %c
  store { { { i16 } } } poison, ptr null
  %j = call i8 null(i16 %d, ptr null, i32 0)
  %k = call i16 null(i8 4, i16 %i)
  store i8 0, ptr %a
  %l = zext i1 %f to i8
  store ptr %a, ptr %e
  ret i8 %l
}
