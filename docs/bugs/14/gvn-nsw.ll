; irsift-case 1
; target: opt-14 -mtriple=aarch64-unknown-linux-gnu -passes=gvn
; entry: f
; input: %a=&0+0 %b=0x1,0x0,0x1,0x7fff %c=0x0,0x1,0x0,0x1 &0=0000000000000000ffffffffffffff7f skew=16

declare { <4 x i16>, <4 x i1> } @llvm.sadd.with.overflow.v4i16(<4 x i16>, <4 x i16>)

define <4 x i16> @f(i8* %a, <4 x i16> %b, <4 x i16> %c) {
  %i = add nsw <4 x i16> %b, %c
  %j = bitcast i8* %a to <4 x i16>*
  store <4 x i16> %i, <4 x i16>* %j
  %k = call { <4 x i16>, <4 x i1> } @llvm.sadd.with.overflow.v4i16(<4 x i16> %b, <4 x i16> %c)
  %l = extractvalue { <4 x i16>, <4 x i1> } %k, 0
  ret <4 x i16> %l
}
