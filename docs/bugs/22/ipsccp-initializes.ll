; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v4 -passes=ipsccp
; entry: f1
; input: none

@g = global [3 x i32] zeroinitializer

define internal void @f(ptr initializes((0, 12)) %a) {
  store i32 7, ptr %a
  ret void
}

define void @f1() {
  call void @f(ptr @g)
  ret void
}
