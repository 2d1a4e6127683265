; irsift-case 1
; target: llc-22 -mtriple=aarch64-linux-gnu
; seed: 487881385741364853
; entry: f
; input: %a=0x8000,0xe001,0x7fff,0xfffe,0x58cd,0xe892,0xa732,0x7fff %b=0x9,0xc,0x8003,0x25,0x8000,0x0,0x8000,0x7fff

declare { <8 x i16>, <8 x i1> } @llvm.umul.with.overflow.v8i16(<8 x i16>, <8 x i16>)

define i8 @f(<8 x i16> %a, <8 x i16> %b) {
  %i = call { <8 x i16>, <8 x i1> } @llvm.umul.with.overflow.v8i16(<8 x i16> %a, <8 x i16> %b)
  %j = extractvalue { <8 x i16>, <8 x i1> } %i, 1
  %k = bitcast <8 x i1> %j to i8
  ret i8 %k
}
