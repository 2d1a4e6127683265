; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=neoverse-v1 -skip-partial-inlining-cost-analysis '-passes=function(loop-simplify),partial-inliner'

define void @f() !prof !{!"function_entry_count", i64 1} {
  br i1 false, label %bb1, label %bb2, !prof !{!"branch_weights", i32 0, i32 1}

bb1:
  br label %bb2

bb2:
  ret void
}

define void @f1() {
  %i = load i32, ptr null
  call void @f()
  %j = icmp ult i32 0, %i
  br i1 %j, label %bb1, label %bb2, !prof !{!"branch_weights", i32 0, i32 1}

bb1:
  br label %bb2

bb2:
  ret void
}

define void @f2() {
  br label %bb1

bb1:
  call void @f1()
  br label %bb1
}
