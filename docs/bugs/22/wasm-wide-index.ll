; irsift-case 1
; target: llc-22 -mtriple=wasm32-unknown-unknown -O0

@g = external global [8 x i8]

define i8 @f(i64 %a) {
  %i = getelementptr inbounds i8, ptr @g, i64 %a
  %j = load i8, ptr %i
  ret i8 %j
}
