; Arrays that are filled, copied, chosen between, compared and read in pieces.
target triple = "dxil-pc-shadermodel6.6-compute"

@table = internal constant [4 x float] [float 1.0, float 2.5, float -3.0, float 0.0], align 4
@counts = internal global { i16, i16, [2 x i32] } { i16 1, i16 2, [2 x i32] [i32 3, i32 4] }, align 4

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %h = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %at = mul i32 %id, 256
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %h, i32 %at)
  %a = alloca [3 x i32], align 4
  %b = alloca [2 x [2 x float]], align 4
  %n = load i32, ptr %p
  %byte = trunc i32 %n to i8
  call void @llvm.memset.p0.i32(ptr align 4 %a, i8 %byte, i32 12, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %b, ptr align 4 @table, i32 16, i1 false)
  %odd = trunc i32 %n to i1
  %either = select i1 %odd, ptr %a, ptr @counts
  %i = and i32 %id, 7
  %q = getelementptr i8, ptr %either, i32 %i
  store i16 258, ptr %q, align 1
  %wide = load i64, ptr %either, align 4
  store i64 %wide, ptr %p, align 4
  %k = and i32 %id, 1
  %e = getelementptr [2 x [2 x float]], ptr %b, i32 0, i32 %k, i32 1
  %f = load float, ptr %e
  %p8 = getelementptr i8, ptr %p, i32 8
  store float %f, ptr %p8
  %maybe = select i1 %odd, ptr null, ptr %e
  %none = icmp eq ptr %maybe, null
  %same = icmp eq ptr %either, %b
  %flags = insertelement <2 x i1> zeroinitializer, i1 %none, i32 0
  %both = insertelement <2 x i1> %flags, i1 %same, i32 1
  %words = zext <2 x i1> %both to <2 x i32>
  %p16 = getelementptr i8, ptr %p, i32 16
  store <2 x i32> %words, ptr %p16
  ret void
}
