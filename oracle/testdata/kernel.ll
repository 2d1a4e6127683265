; irsift-case 1
; entry: k
; input: %out=&0+0 %in=&1+0 %n=0x3 &0=00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000 &1=f3f2f1f0a4a39291000020c000004040050000000700feffcaf24971acc527b701000080020001000000e0c09a99993effffffff090000006042a20d7684df507856341298badcfe000018410000a0bf items=5

@table = addrspace(4) constant [4 x i32] [i32 11, i32 22, i32 33, i32 44]
@shared = internal addrspace(3) global [64 x i32] undef

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %stack = alloca [8 x i32], addrspace(5)
  %from = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %item
  %words = load <4 x i32>, ptr addrspace(1) %from
  %a = extractelement <4 x i32> %words, i32 0
  %b = extractelement <4 x i32> %words, i32 1
  %c = extractelement <4 x i32> %words, i32 2
  %d = extractelement <4 x i32> %words, i32 3
  %slot = getelementptr i32, ptr addrspace(5) %stack, i32 %item
  store volatile i32 %a, ptr addrspace(5) %slot
  %spilled = load volatile i32, ptr addrspace(5) %slot
  %cell = getelementptr i32, ptr addrspace(3) @shared, i32 %item
  store volatile i32 %b, ptr addrspace(3) %cell
  %local = load volatile i32, ptr addrspace(3) %cell
  %row = getelementptr i32, ptr addrspace(4) @table, i32 %n
  %constant = load i32, ptr addrspace(4) %row
  %x = bitcast i32 %c to float
  %y = bitcast i32 %d to float
  %size = call float @llvm.fabs.f32(float %x)
  %negative = fneg float %y
  %product = fmul float %size, %negative
  %quotient = fdiv float %x, %y
  %left = bitcast i32 %a to <2 x i16>
  %right = bitcast i32 %b to <2 x i16>
  %swapped = shufflevector <2 x i16> %right, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %sum = call <2 x i16> @llvm.uadd.sat.v2i16(<2 x i16> %left, <2 x i16> %swapped)
  %high = lshr i32 %c, 24
  %byte = add i32 %high, %d
  %wide = bitcast <4 x i32> %words to <2 x i64>
  %wide0 = extractelement <2 x i64> %wide, i32 0
  %wide1 = extractelement <2 x i64> %wide, i32 1
  %total = add i64 %wide0, %wide1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %mixed = phi i32 [ %spilled, %entry ], [ %again, %loop ]
  %shifted = ashr i32 %mixed, 3
  %again = xor i32 %shifted, %local
  %next = add i32 %i, 1
  %more = icmp ule i32 %next, %item
  br i1 %more, label %loop, label %done
done:
  %r0 = insertvalue { i64, i32, i32, float, float, <2 x i16>, i32 } poison, i64 %total, 0
  %r1 = insertvalue { i64, i32, i32, float, float, <2 x i16>, i32 } %r0, i32 %again, 1
  %r2 = insertvalue { i64, i32, i32, float, float, <2 x i16>, i32 } %r1, i32 %constant, 2
  %r3 = insertvalue { i64, i32, i32, float, float, <2 x i16>, i32 } %r2, float %product, 3
  %r4 = insertvalue { i64, i32, i32, float, float, <2 x i16>, i32 } %r3, float %quotient, 4
  %r5 = insertvalue { i64, i32, i32, float, float, <2 x i16>, i32 } %r4, <2 x i16> %sum, 5
  %r6 = insertvalue { i64, i32, i32, float, float, <2 x i16>, i32 } %r5, i32 %byte, 6
  %to = getelementptr [32 x i8], ptr addrspace(1) %out, i32 %item
  store { i64, i32, i32, float, float, <2 x i16>, i32 } %r6, ptr addrspace(1) %to
  ret void
}
