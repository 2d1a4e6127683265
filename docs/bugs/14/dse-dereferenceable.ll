; irsift-case 1
; target: opt-14 -mtriple=aarch64-unknown-linux-gnu -mcpu=neoverse-v1 -passes=dse
; entry: f
; input: %a=&0+0 &0=000000003710d72e0000008010000000000000ff000000002000000001 skew=16

define void @f(i8* %a) {
  call void @llvm.memset.p0i8.i64(i8* dereferenceable(21) %a, i8 -4, i64 21, i1 false)
  %i = bitcast i8* %a to <2 x i64>*
  store <2 x i64> <i64 6, i64 6>, <2 x i64>* %i
  ret void
}

declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1 immarg)
