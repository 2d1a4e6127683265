; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=icelake-server -passes=lower-matrix-intrinsics

declare <3 x i32> @llvm.matrix.multiply.v3i32.v2i32.v6i32(<2 x i32>, <6 x i32>, i32, i32, i32)

define void @f(<3 x i16> %a) {
bb:
  br i1 false, label %bb2, label %bb1

bb1:
  %i = call <3 x i32> @llvm.matrix.multiply.v3i32.v2i32.v6i32(<2 x i32> poison, <6 x i32> poison, i32 1, i32 2, i32 3)
  %j = trunc <3 x i32> %i to <3 x i16>
  br label %bb2

bb2:
  %k = phi <3 x i16> [ %a, %bb ], [ %j, %bb1 ]
  ret void
}
