; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v3 -passes=scalarizer,instcombine
; entry: f
; input: %a=0x0

declare <2 x i32> @c48.h2(i32)

declare i32 @__gxx_personality_v0(...)

define i32 @f(i32 %a) personality ptr @__gxx_personality_v0 {
  %i = invoke <2 x i32> @c48.h2(i32 %a)
          to label %bb1 unwind label %bb2

bb1:
  %j = extractelement <2 x i32> %i, i32 1
  ret i32 %j

bb2:
  %k = landingpad { ptr }
          catch ptr null
  ret i32 0
}
