; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v3 -passes=speculative-execution
; entry: f
; input: %a=0x0 %b=0xffffffff %c=0x0

declare i32 @llvm.uadd.sat.i32(i32, i32)

define i32 @f(i32 %a, i32 noundef %b, i1 %c) {
bb:
  br i1 %c, label %bb1, label %bb2

bb1:
  %i = call noundef i32 @llvm.uadd.sat.i32(i32 noundef %a, i32 range(i32 0, -2147483648) %b)
  br label %bb2

bb2:
  %j = phi i32 [ 0, %bb ], [ %i, %bb1 ]
  ret i32 %j
}
