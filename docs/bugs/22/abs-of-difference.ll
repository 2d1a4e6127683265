; irsift-case 1
; target: llc-22 -mtriple=mips64el-linux-gnuabi64
; seed: 1659861131888282656
; entry: f
; input: %a=0xffffffff,0x0 %b=0x0

define <2 x i128> @f(<2 x i32> %a, i1 %b) {
  %i = insertelement <2 x i1> <i1 true, i1 true>, i1 %b, i32 1
  %j = sext <2 x i1> %i to <2 x i64>
  %k = zext <2 x i64> %j to <2 x i128>
  %l = zext <2 x i32> %a to <2 x i64>
  %m = sext <2 x i64> %l to <2 x i128>
  %n = sub <2 x i128> %k, %m
  %o = call <2 x i128> @llvm.abs.v2i128(<2 x i128> %n, i1 false)
  ret <2 x i128> %o
}

declare <2 x i128> @llvm.abs.v2i128(<2 x i128>, i1)
