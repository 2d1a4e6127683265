; irsift-case 1
; target: llc-22 -mtriple=amdgcn-- -mcpu=gfx900 -global-isel

declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)

define <2 x i32> @f(i32 %a) {
  %i = call i32 @llvm.amdgcn.ubfe.i32(i32 0, i32 11, i32 0)
  %j = insertelement <2 x i32> poison, i32 %i, i32 %a
  ret <2 x i32> %j
}
