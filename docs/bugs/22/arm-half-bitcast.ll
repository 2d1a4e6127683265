; irsift-case 1
; target: llc-22 -mtriple=armv7a-unknown-linux-gnueabihf -mcpu=cortex-a55

declare i8 @llvm.vector.reduce.xor.v2i8(<2 x i8>)

define i8 @f() {
  %i = select i1 false, half poison, half poison
  %j = bitcast half %i to <2 x i8>
  %k = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %j)
  ret i8 %k
}
