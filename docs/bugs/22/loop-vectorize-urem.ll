; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -mattr=+m,+f,+d,+v,+zfh,+zba,+zbb,+zbs -passes=loop-vectorize
; entry: f
; input: %a=0x0 %b=0x0 %c=0x0 vscale=1

define void @f(i32 %a, i32 %b, i32 %c) {
bb:
  br label %bb1

bb1:
  %i = phi i32 [ %b, %bb ], [ %l, %bb2 ]
  %j = phi i32 [ %c, %bb ], [ %n, %bb2 ]
  %k = icmp ne i32 %i, 0
  br i1 %k, label %bb2, label %bb3

bb2:
  %l = add i32 %i, -1
  %m = urem i32 %a, %b
  %n = add i32 %j, %m
  store i32 %j, ptr null
  br label %bb1

bb3:
  ret void
}
