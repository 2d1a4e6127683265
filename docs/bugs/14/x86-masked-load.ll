; irsift-case 1
; target: lli-14 -mattr=-avx
; entry: f
; input: %a=&0+0 %b=0xffffffff %c=0x8000000000000000 %d=0x7fffffffffffffff,0x3d,0x27272727 %e=0x80000001,0xfe9f47aa,0x1,0x1,0xffffffff,0xffffffff,0xffffff00,0x80000000,0x80000000,0x3e,0xff800001 &0=00000080ffffffff skew=16

declare <3 x i32> @llvm.masked.load.v3i32.p0v3i32(<3 x i32>*, i32, <3 x i1>, <3 x i32>)

define <3 x i32> @f(i8* %a, i32 %b, i64 %c, <3 x i64> %d, <11 x i32> %e) {
  %i = alloca [11 x i32]
  %j = bitcast [11 x i32]* %i to i8*
  %k = bitcast i8* %j to <11 x i32>*
  store <11 x i32> %e, <11 x i32>* %k, align 4
  %l = bitcast i8* %j to i32*
  %m = bitcast i32* %l to i8*
  %n = bitcast i8* %m to <3 x i32>*
  %o = call <3 x i32> @llvm.masked.load.v3i32.p0v3i32(<3 x i32>* %n, i32 4, <3 x i1> <i1 true, i1 true, i1 true>, <3 x i32> zeroinitializer)
  ret <3 x i32> %o
}
