; irsift-case 1
; target: llc-22 -mtriple=powerpc64le-unknown-linux-gnu -mcpu=pwr9
; entry: f1
; input: %a=0x0 %b=&0+0 %c=0x0,0x0 &0=0000000000000000 skew=8

define void @f(i32 %a, ptr align 8 %b, ptr byval([3 x i8]) align 1 %c) {
  ret void
}

define <2 x i8> @f1(i32 %a, ptr %b, <2 x i8> %c) {
  %i = alloca [3 x i8]
  call void @f(i32 %a, ptr %b, ptr byval([3 x i8]) align 1 %i)
  ret <2 x i8> %c
}
