; DXIL has no freeze, so what a freeze would have stopped must not arise.
target triple = "dxil-pc-shadermodel6.3-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %h = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %at = mul i32 %id, 256
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %h, i32 %at)
  %a = alloca [4 x i32]
  %n = load i32, ptr %p
  %x = bitcast i32 %n to float
  %shifted = shl i32 1, %n
  %converted = fptosi float %x to i32
  %i = and i32 %n, 3
  %q = getelementptr [4 x i32], ptr %a, i32 0, i32 %i
  %unset = load i32, ptr %q
  %sum = add i32 %shifted, %converted
  %all = add i32 %sum, %unset
  %frozen = freeze i32 %all
  %zero = and i32 %frozen, 0
  store i32 %zero, ptr %p
  %p4 = getelementptr i8, ptr %p, i32 4
  store i32 %frozen, ptr %p4
  ret void
}
