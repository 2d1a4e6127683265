; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v3 '-passes=require<profile-summary>,codegenprepare'
; entry: f
; input: %a=0xffffffffffffffff

@g = global [7 x i64] zeroinitializer

define i64 @f(i64 %a) {
  %i = getelementptr inbounds nusw i8, ptr @g, i64 48
  %j = getelementptr inbounds i8, ptr %i, i64 %a
  br label %bb1

bb1:
  %k = load i64, ptr %j, align 1
  ret i64 %k
}
