; irsift-case 1
; target: llc-22 -mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r6
; seed: 12050798431454689790
; entry: f
; input: %a=&0+0 %b=0x1fffffff %c=0x0 %d=0x3,0xfffffff8,0x4,0xffffff81 %e=0xffffffff,0x1,0x1b,0x2 %f=0xfffffffd,0x721d737d,0x2ffe,0x17 %g=0x6,0xfffffffffffffff9,0x8000000000000000,0xcfd502ef4fc4828d %h=0x1 &0=f801c1fb790580f86503f8400103fe7fdcff09050180fd810881807f08ff011b070181ff2145007f80dfd60f8002b1fd807e3320f901fe00800002ff6200fe0703d233f8088103ff49010304028002ffff7f0394817ffe7f040107ff0f80c60107070501787ff080 skew=16

declare i32 @llvm.ctpop.i32(i32)

declare <4 x i32> @llvm.fshl.v4i32(<4 x i32>, <4 x i32>, <4 x i32>)

define <4 x i64> @f(ptr %a, i32 %b, i32 %c, <4 x i32> %d, <4 x i32> %e, <4 x i32> %f, <4 x i64> %g, i1 %h) {
  %i = call i32 @llvm.ctpop.i32(i32 %b)
  %j = getelementptr i8, ptr %a, i64 8
  store i32 %i, ptr %j
  %k = select i1 %h, i32 1, i32 %c
  %l = getelementptr i8, ptr %a, i64 12
  store i32 %k, ptr %l
  %m = sext i32 %b to i64
  store i64 %m, ptr %a
  %n = call <4 x i32> @llvm.fshl.v4i32(<4 x i32> %d, <4 x i32> %e, <4 x i32> %f)
  %o = getelementptr i8, ptr %a, i64 80
  store <4 x i32> %n, ptr %o
  %p = sdiv <4 x i64> %g, <i64 -9223372036854775807, i64 -9223372036854775807, i64 -9223372036854775807, i64 -9223372036854775807>
  ret <4 x i64> %p
}
