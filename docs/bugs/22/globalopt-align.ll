; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=globalopt
; entry: f
; input: none

@g = internal global [4 x float] zeroinitializer

define float @f() {
  call void @f1()
  %i = load float, ptr @g
  ret float %i
}

define void @f1() #0 {
  store half 0xH7C00, ptr getelementptr (i8, ptr @g, i64 12)
  ret void
}

attributes #0 = { norecurse }
