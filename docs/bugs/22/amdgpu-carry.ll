; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201
; entry: f
; input: %a=&0+0 %b=&1+0 %c=0x0 %d=0xfffffffffffffffe &0=ffffdfffffffffff14 skew=16 &1=01000000000000000100000000000000ff1f000000000000ae4019a7de000000000000000000008001000080ffffffff81ffffffffffffff00010000000000000000000020000000fffeffffffffffff1200000000000000ffffffffffffffff81ffffffffffffffffffffffffffffff9b859beb9d741dedfeffffffffffffff2d9a3c8321040000 skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %c, i64 %d) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = add i32 %i, 1
  %k = getelementptr [64 x i8], ptr addrspace(1) %b, i32 %j
  %l = load [8 x i64], ptr addrspace(1) %k
  %m = extractvalue [8 x i64] %l, 4
  %n = mul i64 %m, %d
  %o = zext i32 %c to i64
  %p = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %n, i64 %o)
  %q = extractvalue { i64, i1 } %p, 1
  %r = zext i1 %q to i8
  store i8 %r, ptr addrspace(1) %a
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)
