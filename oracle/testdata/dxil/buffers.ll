; The oldest shader model, a range of registers, a struct in a buffer, and shared memory.
target triple = "dxil-pc-shadermodel6.0-compute"

@name = private constant [3 x i8] c"In\00"
@kept = internal global target("dx.RawBuffer", { <3 x float>, double }, 1, 0) poison
@tile = internal addrspace(3) global [8 x float] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %in = call target("dx.RawBuffer", { <3 x float>, double }, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_sl_v3f32f64s_0_0t(i32 0, i32 1, i32 4, i32 2, ptr @name)
  %out = call target("dx.RawBuffer", { <3 x float>, double }, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_sl_v3f32f64s_1_0t(i32 0, i32 3, i32 1, i32 0, ptr null)
  store target("dx.RawBuffer", { <3 x float>, double }, 1, 0) %out, ptr @kept
  %id = call i32 @llvm.dx.flattened.thread.id.in.group()
  %from = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_sl_v3f32f64s_0_0t(target("dx.RawBuffer", { <3 x float>, double }, 0, 0) %in, i32 %id)
  %to = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_sl_v3f32f64s_1_0t(target("dx.RawBuffer", { <3 x float>, double }, 1, 0) %out, i32 %id)
  %s = load { <3 x float>, double }, ptr %from
  %v = extractvalue { <3 x float>, double } %s, 0
  %x = extractelement <3 x float> %v, i32 1
  %slot = getelementptr [8 x float], ptr addrspace(3) @tile, i32 0, i32 %id
  store float %x, ptr addrspace(3) %slot
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %y = load float, ptr addrspace(3) %slot
  %w = insertelement <3 x float> %v, float %y, i32 2
  %t = insertvalue { <3 x float>, double } %s, <3 x float> %w, 0
  store { <3 x float>, double } %t, ptr %to
  ret void
}
