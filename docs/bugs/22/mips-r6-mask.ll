; irsift-case 1
; target: llc-22 -mtriple=mips64el-unknown-linux-gnuabi64 -mcpu=mips64r6
; entry: f
; input: %a=0x0

define i32 @f(double %a) {
  %i = insertelement <2 x double> zeroinitializer, double %a, i32 0
  %j = fcmp une <2 x double> %i, zeroinitializer
  %k = call i1 @llvm.vector.reduce.add.v2i1(<2 x i1> %j)
  %l = sext i1 %k to i32
  ret i32 %l
}

declare i1 @llvm.vector.reduce.add.v2i1(<2 x i1>)
