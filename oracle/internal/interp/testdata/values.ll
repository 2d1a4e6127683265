; Each function follows a line with the start of its result in mode Every.

; i8 poison
define i8 @nsw() { %r = add nsw i8 127, 1  ret i8 %r }
; i8 poison
define i8 @poison_survives_and() { %r = and i8 poison, 0  ret i8 %r }
; i8 3
define i8 @select_stops_poison() { %r = select i1 true, i8 3, i8 poison  ret i8 %r }
; i8 0x0 with the bits 0xff free
define i8 @freeze() { %r = freeze i8 poison  ret i8 %r }
; <2 x i8> (2, poison)
define <2 x i8> @poison_per_lane() { %r = shl <2 x i8> <i8 1, i8 1>, <i8 1, i8 8>  ret <2 x i8> %r }
; i8 0x5 with the bits 0xf0 free
define i8 @undef_per_bit() { %a = and i8 undef, -16  %r = or i8 %a, 5  ret i8 %r }
; i1 true
define i1 @bounded_undef() { %a = and i8 undef, 7  %r = icmp slt i8 %a, 8  ret i1 %r }
; undefined behaviour: division by zero
define i8 @udiv() { %r = udiv i8 1, 0  ret i8 %r }
; undefined behaviour: the signed division overflows
define i8 @srem() { %r = srem i8 -128, -1  ret i8 %r }
; undefined behaviour: the branch's condition is undef
define void @branch() { br i1 undef, label %a, label %a  a: ret void }
; out of steps
define void @endless() { br label %a  a: br label %a }
; i128 -85070591730234615865843651857942052864
define i128 @wide() { %a = shl i128 1, 127  %r = sdiv exact i128 %a, 2  ret i128 %r }
; i72 poison
define i72 @wide_flags() { %r = mul nuw i72 68719476736, 68719476736  ret i72 %r }
; i8 poison
define i8 @trunc() { %r = trunc nsw i16 128 to i8  ret i8 %r }
; i7 13
define i7 @rotate() { %r = call i7 @llvm.fshl.i7(i7 67, i7 32, i7 9)  ret i7 %r }
; { i8, i1 } (-128, true)
define { i8, i1 } @overflow() { %r = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 -128, i8 -1)  ret { i8, i1 } %r }
; <2 x i8> (poison, 7)
define <2 x i8> @ctlz() { %r = call <2 x i8> @llvm.ctlz.v2i8(<2 x i8> <i8 0, i8 1>, i1 true)  ret <2 x i8> %r }
; i8 2
define i8 @first_active() { %r = call i8 @llvm.experimental.cttz.elts.i8.v4i1(<4 x i1> <i1 0, i1 0, i1 1, i1 1>, i1 true)  ret i8 %r }
; i8 6
define i8 @last_active() { %r = call i8 @llvm.experimental.vector.extract.last.active.v3i8(<3 x i8> <i8 5, i8 6, i8 7>, <3 x i1> <i1 1, i1 1, i1 0>, i8 0)  ret i8 %r }
; i6 27
define i6 @bitcast() { %r = bitcast <3 x i2> <i2 3, i2 2, i2 1> to i6  ret i6 %r }
; <2 x i8> (poison, poison)
define <2 x i8> @lane_out_of_range() { %r = insertelement <2 x i8> zeroinitializer, i8 1, i8 2  ret <2 x i8> %r }

; float any NaN
define float @nan() { %r = fdiv float 0.0, 0.0  ret float %r }
; i32 0x7fc00000 with the bits 0x803fffff free
define i32 @nan_leaks() { %n = fdiv float 0.0, 0.0  %r = bitcast float %n to i32  ret i32 %r }
; i16 -1023
define i16 @fneg_keeps_bits() { %n = fneg half 0xH7C01  %r = bitcast half %n to i16  ret i16 %r }
; half 2048
define half @tie_to_even() { %r = fadd half 2048.0, 1.0  ret half %r }
; float 1.6777218e+07
define float @fma_rounds_once() { %r = call float @llvm.fma.f32(float 0x3FF0010000000000, float 0x3FEFFE0020000000, float 16777216.0)  ret float %r }
; float 9.223373136366404e+18
define float @uitofp_rounds_once() { %r = uitofp i64 9223372586610589697 to float  ret float %r }
; double any number from -0 to 0
define double @minnum_of_zeros() { %r = call double @llvm.minnum.f64(double 0.0, double -0.0)  ret double %r }
; i8 poison
define i8 @fptosi() { %r = fptosi float 128.0 to i8  ret i8 %r }
; <2 x i8> (0, -1)
define <2 x i8> @saturating() { %r = call <2 x i8> @llvm.fptoui.sat.v2i8.v2f32(<2 x float> <float -3.0, float 300.0>)  ret <2 x i8> %r }
; float poison
define float @ninf() { %r = fdiv ninf float 1.0, 0.0  ret float %r }
; float 0x0 with the bits 0xffffffff free
define float @reassoc() { %r = fadd reassoc float 1.0e10, 1.0  ret float %r }
; unsupported: llvm.sin
define float @library_maths() { %r = call float @llvm.sin.f32(float 1.0)  ret float %r }
; i8 1
define i8 @unreached_refusal() { br i1 true, label %a, label %b  a: ret i8 1  b: %x = fadd fp128 undef, undef  ret i8 2 }
; float any NaN with the sign bit 0
define float @nan_sign() { %n = fdiv float 0.0, 0.0  %r = call float @llvm.fabs.f32(float %n)  ret float %r }
