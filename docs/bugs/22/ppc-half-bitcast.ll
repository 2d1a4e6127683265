; irsift-case 1
; target: llc-22 -mtriple=powerpc64le-unknown-linux-gnu -O0

declare i2 @llvm.vector.reduce.mul.v8i2(<8 x i2>)

define i2 @f() {
  %i = select i1 false, half poison, half poison
  %j = bitcast half %i to <8 x i2>
  %k = call i2 @llvm.vector.reduce.mul.v8i2(<8 x i2> %j)
  ret i2 %k
}
