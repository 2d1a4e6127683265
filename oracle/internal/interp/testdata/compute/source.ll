; Each thread reads a pair from t1, and writes their sum and its number to u2.
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.6-unknown-shadermodel6.6-compute"

@calls = internal global i32 0
@kept = internal global { target("dx.RawBuffer", i8, 1, 0) } poison

define void @main() {
  %in = call target("dx.RawBuffer", { i32, i32 }, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_sl_i32i32s_0_0t(i32 0, i32 1, i32 1, i32 0, ptr null)
  %out = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i8_1_0t(i32 0, i32 1, i32 2, i32 1, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %pair = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_sl_i32i32s_0_0t(target("dx.RawBuffer", { i32, i32 }, 0, 0) %in, i32 %id)
  %a = load i32, ptr %pair
  %loaded = call { i32, i1 } @llvm.dx.resource.load.rawbuffer.i32.tdx.RawBuffer_sl_i32i32s_0_0t(target("dx.RawBuffer", { i32, i32 }, 0, 0) %in, i32 %id, i32 4)
  %b = extractvalue { i32, i1 } %loaded, 0
  %sum = add i32 %a, %b
  %earlier = load i32, ptr @calls
  store i32 100, ptr @calls
  %flat = call i32 @llvm.dx.flattened.thread.id.in.group()
  %number = add i32 %flat, %earlier
  %low = insertelement <2 x i32> poison, i32 %sum, i32 0
  %both = insertelement <2 x i32> %low, i32 %number, i32 1
  %at = shl i32 %id, 3
  call void @llvm.dx.resource.store.rawbuffer.tdx.RawBuffer_i8_1_0t.v2i32(target("dx.RawBuffer", i8, 1, 0) %out, i32 %at, i32 poison, <2 x i32> %both)
  ret void
}

declare target("dx.RawBuffer", { i32, i32 }, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_sl_i32i32s_0_0t(i32, i32, i32, i32, ptr)
declare target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i8_1_0t(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_sl_i32i32s_0_0t(target("dx.RawBuffer", { i32, i32 }, 0, 0), i32)
declare { i32, i1 } @llvm.dx.resource.load.rawbuffer.i32.tdx.RawBuffer_sl_i32i32s_0_0t(target("dx.RawBuffer", { i32, i32 }, 0, 0), i32, i32)
declare void @llvm.dx.resource.store.rawbuffer.tdx.RawBuffer_i8_1_0t.v2i32(target("dx.RawBuffer", i8, 1, 0), i32, i32, <2 x i32>)
declare i32 @llvm.dx.thread.id(i32)
declare i32 @llvm.dx.flattened.thread.id.in.group()
declare void @llvm.dx.group.memory.barrier.with.group.sync()
