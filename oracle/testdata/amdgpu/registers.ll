; SGPRs spill to lanes, and VGPRs to slots beyond the reach of an offset.
define amdgpu_kernel void @spills(ptr addrspace(1) noalias dereferenceable(16896) %out, <32 x i32> %x, <32 x i32> %y, i32 %at) "amdgpu-num-sgpr"="32" "amdgpu-num-vgpr"="24" {
  %far = alloca [1200 x i32], addrspace(5)
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %index = and i32 %at, 1023
  %slot = getelementptr i32, ptr addrspace(5) %far, i32 %index
  store volatile i32 %item, ptr addrspace(5) %slot
  %back = load volatile i32, ptr addrspace(5) %slot
  %one = insertelement <32 x i32> poison, i32 %back, i32 0
  %all = shufflevector <32 x i32> %one, <32 x i32> poison, <32 x i32> zeroinitializer
  %product = mul <32 x i32> %x, %y
  %sum = add <32 x i32> %product, %all
  %mixed = xor <32 x i32> %sum, %x
  %mine = getelementptr [2 x <32 x i32>], ptr addrspace(1) %out, i32 %item
  store <32 x i32> %mixed, ptr addrspace(1) %mine, align 1
  ret void
}

; A hull shader reads the SGPR that also holds its scratch wave offset.
define amdgpu_hs { i32, float } @hull(<5 x i32> inreg %first, i32 inreg %sixth, i32 inreg %seventh, i32 %lane) {
  %index = urem i32 %lane, 6
  %x = extractelement <6 x float> <float 1.0, float undef, float 3.0, float 4.0, float 5.0, float 6.0>, i32 %index
  %a = insertvalue { i32, float } poison, i32 %sixth, 0
  %b = insertvalue { i32, float } %a, float %x, 1
  ret { i32, float } %b
}
