; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v3 -passes=instcombine
; entry: f
; input: none

@g = global <{ { <2 x i8>, <2 x half> }, float }> zeroinitializer, align 1

define <2 x i8> @f() {
  %i = load <{ { <2 x i8>, <2 x half> }, float }>, ptr @g
  %j = extractvalue <{ { <2 x i8>, <2 x half> }, float }> %i, 0, 0
  ret <2 x i8> %j
}
