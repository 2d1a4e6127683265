; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v4
; entry: f1
; input: %a=0x0,0x0,0x0 %b=0x6

define void @f(ptr byval({ <3 x i64> }) align 32 %a) {
  ret void
}

define void @f1(<3 x i64> %a, i32 %b) {
  %i = alloca { <3 x i64> }
  %j = alloca i64, i32 %b
  store <3 x i64> %a, ptr %j, align 1
  call void @f(ptr byval({ <3 x i64> }) align 32 %i)
  ret void
}
