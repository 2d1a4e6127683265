; irsift-case 1
; target: llc-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=neoverse-v1 -global-isel

declare void @llvm.masked.compressstore.v12i32(<12 x i32>, ptr, <12 x i1>)

define void @f(<12 x i1> %a) {
  call void @llvm.masked.compressstore.v12i32(<12 x i32> poison, ptr null, <12 x i1> %a)
  ret void
}
