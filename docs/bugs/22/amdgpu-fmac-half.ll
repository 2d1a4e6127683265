; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201

declare half @llvm.fma.f16(half, half, half)

define amdgpu_kernel void @f(i32 %a, ptr %new.out73) {
  %i = sitofp i32 %a to half
  %j = call half @llvm.fma.f16(half %i, half 0xH3955, half 0xH8000)
  store half %j, ptr %new.out73
  ret void
}
