; irsift-case 1
; target: llc-22 -mtriple=amdgcn-- -mcpu=gfx900 -global-isel
; entry: f
; input: %a=&0+0 %b=0x1 &0=000000000000ee3f000000000000fe3f skew=16 items=1

define amdgpu_cs void @f(ptr addrspace(1) %a, i64 %b) {
  %i = shl i64 %b, 8
  %j = ashr i64 %i, 8
  store i64 %j, ptr addrspace(1) %a
  ret void
}
