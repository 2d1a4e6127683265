; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
; entry: f2
; input: %a=&0+0 &0=0000000000000000000000000000000000000000000000 skew=16 items=1

define <3 x i33> @f() {
  ret <3 x i33> <i33 14, i33 -3, i33 -3>
}

define amdgpu_kernel void @f2(ptr addrspace(1) %a) {
  %i = call <3 x i33> @f()
  %j = zext <3 x i33> %i to <3 x i40>
  store <3 x i40> %j, ptr addrspace(1) %a
  ret void
}
