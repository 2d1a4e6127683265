; irsift-case 1
; target: llc-22 -mtriple=s390x-unknown-linux-gnu
; entry: f
; input: %a=0x9f

@g = constant [12 x i8] c"\EE\EE\EE\ED\EF\ED\EF\EF\EE\ED\EE\00"

declare ptr @strcpy(ptr, ptr)

define i8 @f(i8 %a) {
  %i = alloca [64 x i8], align 16
  store [64 x i8] zeroinitializer, ptr %i
  %j = call ptr @strcpy(ptr %i, ptr @g)
  %k = getelementptr i64, ptr %i, i64 1
  %l = load i64, ptr %k, !range !{i64 -1230065439434866688, i64 -1230065439434866687}
  %m = trunc i64 %l to i8
  %n = xor i8 %a, %m
  ret i8 %n
}
