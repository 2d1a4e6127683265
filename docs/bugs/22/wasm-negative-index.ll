; irsift-case 1
; target: llc-22 -mtriple=wasm32-unknown-unknown -O0
; seed: 16028967353784231059
; entry: f
; input: %a=0xffffffff

@g = global [1 x i32] zeroinitializer

define i8 @f(i32 %a) {
  %i = getelementptr inbounds i8, ptr @g, i64 1
  %j = getelementptr inbounds i8, ptr %i, i32 %a
  %k = load i8, ptr %j
  ret i8 %k
}
