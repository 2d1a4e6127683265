; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -licm-control-flow-hoisting -passes=licm
; entry: f
; input: %a=&0+64 %b=0x0 %c=0x1 %d=0x1 &0=0000000000000000

define void @f(ptr %a, i1 %b, i1 %c, i1 %d) {
  br label %bb1

bb1:
  br i1 %b, label %bb2, label %bb4

bb2:
  %i = or disjoint i1 %c, %d
  br i1 %i, label %bb3, label %bb1

bb3:
  %j = getelementptr i8, ptr %a, i64 40
  store i32 0, ptr %j
  br label %bb1

bb4:
  ret void
}
