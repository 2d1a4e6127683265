; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=haswell
; entry: f
; input: %a=0x3 %b=&0+0 &0=0000000000000000 skew=4

declare <14 x i32> @llvm.masked.load.v14i32.p0(ptr, <14 x i1>, <14 x i32>)

define <14 x i32> @f(i24 %a, ptr %b) {
  %i = insertelement <14 x i24> <i24 1, i24 1, i24 1, i24 1, i24 1, i24 1, i24 1, i24 1, i24 1, i24 1, i24 1, i24 1, i24 1, i24 1>, i24 %a, i32 12
  %j = icmp sle <14 x i24> %i, zeroinitializer
  %k = call <14 x i32> @llvm.masked.load.v14i32.p0(ptr %b, <14 x i1> %j, <14 x i32> zeroinitializer)
  ret <14 x i32> %k
}
