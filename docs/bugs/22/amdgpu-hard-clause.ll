; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100

define void @f(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %i = load [20 x i16], ptr addrspace(1) %b
  %j = extractvalue [20 x i16] %i, 2
  %k = load i16, ptr addrspace(1) %b
  store i16 %j, ptr addrspace(1) %a
  %l = getelementptr i8, ptr addrspace(1) %a, i64 2
  store i16 %k, ptr addrspace(1) %l
  ret void
}
