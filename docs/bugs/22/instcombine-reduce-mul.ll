; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=instcombine
; entry: f
; input: %a=0x1,0x1,0x1

declare i32 @llvm.vector.reduce.mul.v3i32(<3 x i32>)

define i32 @f(<3 x i1> %a) {
  %i = sext <3 x i1> %a to <3 x i32>
  %j = call i32 @llvm.vector.reduce.mul.v3i32(<3 x i32> %i)
  ret i32 %j
}
