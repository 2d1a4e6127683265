; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=loop-interchange
; entry: f
; input: %a=0x0

define i32 @f(i32 %a) {
bb:
  %i = alloca [8 x i16]
  store [8 x i16] [i16 63, i16 62, i16 4096, i16 -1, i16 32767, i16 -16384, i16 16, i16 32767], ptr %i
  br label %bb1

bb1:
  %j = phi i32 [ 0, %bb ], [ %u, %bb3 ]
  %k = phi i32 [ %a, %bb ], [ %r, %bb3 ]
  br label %bb2

bb2:
  %l = phi i32 [ 0, %bb1 ], [ %s, %bb2 ]
  %m = phi i32 [ %k, %bb1 ], [ %r, %bb2 ]
  %n = getelementptr i16, ptr %i, i32 %l
  %o = load i16, ptr %n
  %p = sext i16 %o to i32
  %q = sub i32 %p, %k
  %r = call i32 @llvm.smax.i32(i32 %m, i32 %q)
  %s = add i32 %l, 1
  %t = icmp ne i32 %s, 4
  br i1 %t, label %bb2, label %bb3

bb3:
  %u = add i32 %j, 1
  %v = icmp slt i32 %u, 3
  br i1 %v, label %bb1, label %bb4

bb4:
  ret i32 %r
}

declare i32 @llvm.smax.i32(i32, i32)
