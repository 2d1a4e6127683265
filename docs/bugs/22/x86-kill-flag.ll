; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v4

declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, <2 x i1>, <2 x i8>)

define <2 x i8> @f(i32 %a, <2 x i1> %b, ptr %c, <2 x i8> %d) {
  %i = getelementptr i8, ptr %c, i32 %a
  %j = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %i, <2 x i1> %b, <2 x i8> %d)
  ret <2 x i8> %j
}
