; irsift-case 1
; target: llc-22 -mtriple=thumbv7a-unknown-linux-gnueabihf -mcpu=cortex-a55
; entry: f2
; input: none

@g = global [3 x i16] zeroinitializer

define void @f(ptr byval([3 x i16]) align 2 %a) {
  %i = getelementptr [3 x i16], ptr %a, i32 0, i16 2
  %j = load i16, ptr %i
  store i16 %j, ptr getelementptr (i8, ptr @g, i64 2)
  ret void
}

define void @f2() {
  %i = alloca [3 x i16]
  store [3 x i16] [i16 3, i16 -256, i16 1], ptr %i
  call void @f(ptr byval([3 x i16]) align 2 %i)
  ret void
}
