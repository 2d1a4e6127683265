; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=attributor-cgscc
; entry: f1
; input: none

@g = global { i64 } zeroinitializer

define internal void @f(ptr %a) #0 {
  store i64 1, ptr %a
  ret void
}

define void @f1() {
  call void @f(ptr @g)
  ret void
}

attributes #0 = { memory(read, argmem: readwrite) }
