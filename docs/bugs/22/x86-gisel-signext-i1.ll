; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v4 -global-isel
; entry: f2
; input: %a=0x0 %b=0x0 %c=0x0 %d=0x0

define { i1, i1, i32, i1, i1, i1 } @f(i1 signext %a, i1 %b, i32 %c, i1 signext %d, i1 %e, i1 signext %f) {
  %i = sext i1 %f to i32
  %j = insertvalue { i1, i1, i32, i1, i1, i1 } zeroinitializer, i32 %i, 2
  ret { i1, i1, i32, i1, i1, i1 } %j
}

define { i1, i1, i32, i1, i1, i1 } @f2(i32 %a, i1 %b, i1 %c, i1 %d) {
  %i = call { i1, i1, i32, i1, i1, i1 } @f(i1 signext %b, i1 %c, i32 %a, i1 signext %d, i1 %d, i1 signext true)
  ret { i1, i1, i32, i1, i1, i1 } %i
}
