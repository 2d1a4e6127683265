; irsift-case 1
; target: llc-22 -mtriple=aarch64-linux-gnu -O0
; seed: 1382794674795864572
; entry: f
; input: %a=0xffffffff,0x7fffffff,0x0,0x0,0x0,0x0,0x0,0x1

declare { <8 x i32>, <8 x i1> } @llvm.smul.with.overflow.v8i32(<8 x i32>, <8 x i32>)

define { <8 x i32>, <8 x i1> } @f(<8 x i32> %a) {
  %i = call { <8 x i32>, <8 x i1> } @llvm.smul.with.overflow.v8i32(<8 x i32> %a, <8 x i32> <i32 4, i32 4, i32 4, i32 4, i32 4, i32 4, i32 4, i32 4>)
  ret { <8 x i32>, <8 x i1> } %i
}
