; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -force-specialization -passes=ipsccp
; entry: f1
; input: %a=0x0 %b=&0+64 %c=0x0 %d=0x0 %e=0x0 &0=0000000000000000

define i8 @f(i8 %a, i8 %b, i32 %c, i32 %d, ptr %e, i32 %f, i32 %g, i32 %h) {
  %i = icmp eq i32 %h, 0
  br i1 %i, label %bb2, label %bb1

bb1:
  %j = call i8 @f(i8 7, i8 %b, i32 %c, i32 %d, ptr %e, i32 %f, i32 %g, i32 0)
  ret i8 %j

bb2:
  ret i8 %a
}

define i8 @f1(i8 %a, ptr %b, i32 %c, i32 %d, i32 %e) {
  %i = call i8 @f(i8 0, i8 %a, i32 12, i32 %c, ptr %b, i32 %d, i32 1, i32 %e)
  ret i8 %i
}
