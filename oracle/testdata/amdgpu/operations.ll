; What the generator does not write.
@table = internal addrspace(4) constant { i8, <3 x i16>, i128 } { i8 7, <3 x i16> <i16 1, i16 -2, i16 3>, i128 -5 }

define internal i128 @divide(i128 %x, i128 %y) noinline {
  %odd = or i128 %y, 1
  %half = ashr i128 %x, 1
  %q = sdiv i128 %half, %odd
  ret i128 %q
}

define amdgpu_kernel void @wide(ptr addrspace(1) noalias %out, i64 %a, i64 %b, double %d) {
  %x = sext i64 %a to i128
  %y = sext i64 %b to i128
  %big = shl i128 %x, 60
  %q = call i128 @divide(i128 %big, i128 %y)
  %k = load i128, ptr addrspace(4) getelementptr ({ i8, <3 x i16>, i128 }, ptr addrspace(4) @table, i32 0, i32 2)
  %n = call i128 @llvm.fptosi.sat.i128.f64(double %d)
  %sum = add i128 %q, %k
  %total = xor i128 %sum, %n
  store i128 %total, ptr addrspace(1) %out, align 1
  %f = sitofp i128 %big to float
  %next = getelementptr i8, ptr addrspace(1) %out, i32 16
  store float %f, ptr addrspace(1) %next, align 1
  %order = call i8 @llvm.scmp.i8.i128(i128 %x, i128 %y)
  %last = getelementptr i8, ptr addrspace(1) %out, i32 20
  switch i128 %y, label %other [ i128 -1, label %done
                                 i128 1, label %done ]
other:
  store i8 %order, ptr addrspace(1) %last
  ret void
done:
  ret void
}

define amdgpu_kernel void @gather(ptr addrspace(1) noalias %out, <4 x i8> %indices, i8 %mask) {
  %small = and <4 x i8> %indices, splat (i8 7)
  %places = getelementptr i16, ptr addrspace(1) %out, <4 x i8> %small
  %bits = trunc i8 %mask to i4
  %lanes = bitcast i4 %bits to <4 x i1>
  %got = call <4 x i16> @llvm.masked.gather.v4i16.v4p1(<4 x ptr addrspace(1)> %places, i32 1, <4 x i1> %lanes, <4 x i16> splat (i16 9))
  %narrow = trunc <4 x i16> %got to <4 x i3>
  %padded = shufflevector <4 x i3> %narrow, <4 x i3> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  store <8 x i3> %padded, ptr addrspace(1) %out, align 1
  ret void
}
