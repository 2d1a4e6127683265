; irsift-case 1
; target: llc-22 -mtriple=amdgcn-- -mcpu=gfx900
; entry: f
; input: %a=&0+0 %b=&1+0 %c=0x0 &0=00000000000000000000000000000000 skew=16 &1=0a000000020000000200000003000000020000000500000000000000020000000e00000003000000 skew=16 items=1

define amdgpu_hs void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, double %c) {
bb:
  %i = load [4 x double], ptr addrspace(1) %b
  %j = extractvalue [4 x double] %i, 2
  switch i8 4, label %bb4 [
    i8 1, label %bb1
    i8 2, label %bb2
    i8 3, label %bb3
    i8 4, label %bb2
  ]

bb1:
  br label %bb4

bb2:
  br label %bb4

bb3:
  br label %bb4

bb4:
  %k = phi double [ 0x7FF8000000000001, %bb ], [ 0.000000e+00, %bb1 ], [ %j, %bb2 ], [ %c, %bb3 ]
  store double %k, ptr addrspace(1) %a
  ret void
}
