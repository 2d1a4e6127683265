; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v4 -slp-threshold=-20 -force-vector-width=2 -passes=loop-vectorize,slp-vectorizer
; entry: f
; input: %a=&0+0 %b=0x10 &0=000000000000000000000000000000000000000000000000000000000000000000000000 skew=16

@g = global [20 x i8] zeroinitializer

define void @f(ptr %a, i32 %b) {
bb:
  %i = getelementptr i8, ptr @g, i32 %b
  br label %bb1

bb1:
  %j = phi ptr [ %a, %bb ], [ %n, %bb1 ]
  %k = phi ptr [ @g, %bb ], [ %o, %bb1 ]
  store i8 0, ptr %j
  %l = load i8, ptr %k
  %m = icmp sgt i8 %l, 16
  %n = getelementptr i8, ptr %j, i64 2
  %o = getelementptr i8, ptr %k, i64 1
  %p = icmp ult ptr %o, %i
  br i1 %p, label %bb1, label %bb2

bb2:
  ret void
}
