; llc compiles each of these to reads of registers that nothing defined.

define amdgpu_kernel void @pointers(i32 %x) {
  store volatile i32 %x, ptr addrspace(1) poison
  store volatile i32 %x, ptr addrspace(3) poison
  store volatile i32 %x, ptr addrspace(5) poison
  store volatile i32 %x, ptr poison
  %a = load volatile i32, ptr addrspace(4) poison
  %b = load volatile <4 x i32>, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) undef, i64 70000)
  %c = insertelement <4 x i32> %b, i32 %a, i32 1
  store volatile <4 x i32> %c, ptr addrspace(1) undef
  ret void
}

define amdgpu_kernel void @lanes(ptr addrspace(1) %p, i64 %x) {
  %v = insertelement <4 x i64> poison, i64 %x, i32 2
  store <4 x i64> %v, ptr addrspace(1) %p
  %frozen = freeze ptr addrspace(1) poison
  store volatile i64 %x, ptr addrspace(1) %frozen
  ret void
}

define amdgpu_kernel void @descriptor(ptr addrspace(1) %p) {
  %v = call float @llvm.amdgcn.struct.buffer.load.format.f32(<4 x i32> poison, i32 poison, i32 poison, i32 poison, i32 0)
  store float %v, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @paths(ptr addrspace(1) %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  store volatile i32 1, ptr addrspace(1) %p
  br i1 undef, label %join, label %end
join:
  %q = phi ptr addrspace(1) [ undef, %entry ], [ poison, %then ]
  %r = getelementptr i32, ptr addrspace(1) %q, i64 100000
  store volatile i32 2, ptr addrspace(1) %r
  br label %end
end:
  ret void
}
