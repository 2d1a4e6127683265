; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -passes=attributor

define void @f() {
  %i = call ptr null(<2 x i32> poison, ptr null, ptr null, i32 0)
  %j = load i32, ptr %i
  ret void
}
