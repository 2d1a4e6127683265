; The comment before each function gives the start of its result.
target triple = "dxil-ms-dx"

; <4 x i32> (0, 31, 3, -1)
define <4 x i32> @firstbituhigh() {
  %r = call <4 x i32> @llvm.dx.firstbituhigh.v4i32(<4 x i32> <i32 -1, i32 1, i32 268435456, i32 0>)
  ret <4 x i32> %r
}

; <4 x i32> (-1, 15, 13, -1)
define <4 x i32> @firstbitshigh() {
  %r = call <4 x i32> @llvm.dx.firstbitshigh.v4i16(<4 x i16> <i16 -1, i16 -2, i16 4, i16 0>)
  ret <4 x i32> %r
}

; <2 x i32> (40, -1)
define <2 x i32> @firstbitlow() {
  %r = call <2 x i32> @llvm.dx.firstbitlow.v2i64(<2 x i64> <i64 3298534883328, i64 0>)
  ret <2 x i32> %r
}

; <4 x float> (0 [0x0], 1 [0x3f800000], 0 [0x0], 0.5 [0x3f000000])
define <4 x float> @saturate() {
  %r = call <4 x float> @llvm.dx.saturate.v4f32(<4 x float> <float 0x7FF8000000000000, float 3.0, float -1.0, float 0.5>)
  ret <4 x float> %r
}

; <3 x i32> (-2, 1, 5)
define <3 x i32> @sclamp() {
  %r = call <3 x i32> @llvm.dx.sclamp.v3i32(<3 x i32> <i32 -9, i32 1, i32 9>, <3 x i32> splat (i32 -2), <3 x i32> splat (i32 5))
  ret <3 x i32> %r
}

; i32 5
define i32 @uclamp() {
  %r = call i32 @llvm.dx.uclamp.i32(i32 -9, i32 2, i32 5)
  ret i32 %r
}

; float 1 [
define float @nclamp() {
  %r = call float @llvm.dx.nclamp.f32(float 0x7FF8000000000000, float 1.0, float 2.0)
  ret float %r
}

; i16 7
define i16 @imad() {
  %r = call i16 @llvm.dx.imad.i16(i16 256, i16 256, i16 7)
  ret i16 %r
}

; <2 x i1> (true, false)
define <2 x i1> @isinf() {
  %r = call <2 x i1> @llvm.dx.isinf.v2f32(<2 x float> <float 0xFFF0000000000000, float 0x7FF8000000000000>)
  ret <2 x i1> %r
}

; unsupported: a thread's number outside a dispatch
define i32 @thread() {
  %r = call i32 @llvm.dx.thread.id(i32 0)
  ret i32 %r
}

; i32 0
define i32 @wave() {
  %r = call i32 @llvm.dx.wave.getlaneindex()
  ret i32 %r
}

declare <4 x i32> @llvm.dx.firstbituhigh.v4i32(<4 x i32>)
declare <4 x i32> @llvm.dx.firstbitshigh.v4i16(<4 x i16>)
declare <2 x i32> @llvm.dx.firstbitlow.v2i64(<2 x i64>)
declare <4 x float> @llvm.dx.saturate.v4f32(<4 x float>)
declare <3 x i32> @llvm.dx.sclamp.v3i32(<3 x i32>, <3 x i32>, <3 x i32>)
declare i32 @llvm.dx.uclamp.i32(i32, i32, i32)
declare float @llvm.dx.nclamp.f32(float, float, float)
declare i16 @llvm.dx.imad.i16(i16, i16, i16)
declare <2 x i1> @llvm.dx.isinf.v2f32(<2 x float>)
declare i32 @llvm.dx.thread.id(i32)
declare i32 @llvm.dx.wave.getlaneindex()
