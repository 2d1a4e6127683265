target datalayout = "e-i64:64"

@table = constant [2 x i16] [i16 1, i16 2], align 2
@counter = global i32 0, align 4
@format = constant [41 x i8] c"%5d|%-3x|%+.2f|%c%.2s|%03hhu|%#llo|%g%%\0A\00"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare i32 @printf(ptr, ...)
declare void @exit(i32)
declare void @elsewhere()

; i32 131073
define i32 @little_endian() { %r = load i32, ptr @table, align 2  ret i32 %r }
; undefined behaviour: the pointer is not aligned to 4 bytes
define i32 @misaligned() { %r = load i32, ptr @table, align 4  ret i32 %r }
; undefined behaviour: 2 bytes at offset 4 are outside an object of 4
define i16 @past_the_end() { %p = getelementptr inbounds i16, ptr @table, i64 2  %r = load i16, ptr %p  ret i16 %r }
; ptr poison
define ptr @not_inbounds() { %r = getelementptr inbounds i16, ptr @table, i64 3  ret ptr %r }
; i16 2
define i16 @detour() { %p = getelementptr i8, ptr @table, i64 999  %q = getelementptr i8, ptr %p, i64 -997  %r = load i16, ptr %q  ret i16 %r }
; undefined behaviour: a constant is written
define void @constant() { store i16 0, ptr @table  ret void }
; i8 7
define i8 @poison_per_byte() { %p = alloca i16  store <2 x i8> <i8 7, i8 poison>, ptr %p, align 2  %r = load i8, ptr %p  ret i8 %r }
; i32 0x1 with the bits 0xfff00000 free
define i32 @padding() { %p = alloca i32  store i20 1, ptr %p  %r = load i32, ptr %p  ret i32 %r }
; i8 5
define i8 @bit_field() {
  %p = alloca i8
  %old = load i8, ptr %p
  %cleared = and i8 %old, -8
  %set = or i8 %cleared, 5
  store i8 %set, ptr %p
  %new = load i8, ptr %p
  %r = and i8 %new, 7
  ret i8 %r
}
; i16 1
define i16 @pointer_through_integer() {
  %a = alloca ptr
  %b = alloca ptr
  store ptr @table, ptr %a
  %n = load i64, ptr %a
  store i64 %n, ptr %b
  %p = load ptr, ptr %b
  %r = load i16, ptr %p
  ret i16 %r
}
; i8 0x0 with the bits 0xfc free
define i8 @address_is_free() { %r = ptrtoint ptr @counter to i8  ret i8 %r }
; i1 0x0 with the bits 0x1 free
define i1 @one_past_may_be_equal() { %p = getelementptr i32, ptr @counter, i64 1  %r = icmp eq ptr %p, @table  ret i1 %r }

define ptr @local() { %p = alloca i8  ret ptr %p }
; undefined behaviour: the object has been freed
define void @dangling() { %p = call ptr @local()  %q = call ptr @local()  store i8 0, ptr %p  ret void }
; undefined behaviour: the object has been freed
define void @double_free() { %p = call ptr @malloc(i64 1)  call void @free(ptr %p)  call void @free(ptr %p)  ret void }
; undefined behaviour: an alloca is written outside its lifetime
define void @lifetime() { %p = alloca i8  store i8 0, ptr %p  call void @llvm.lifetime.start.p0(ptr %p)  ret void }
; undefined behaviour: the regions of a memcpy overlap
define void @overlap() { %p = getelementptr i8, ptr @counter, i64 1  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @counter, i64 2, i1 false)  ret void }
; <3 x i16> (1, 2, 9)
define <3 x i16> @masked() { %r = call <3 x i16> @llvm.masked.load.v3i16.p0(ptr align 2 @table, <3 x i1> <i1 1, i1 1, i1 0>, <3 x i16> splat (i16 9))  ret <3 x i16> %r }
; { i32, i1 } (3, true)
define { i32, i1 } @atomics() { %o = atomicrmw umax ptr @counter, i32 3 monotonic  %r = cmpxchg ptr @counter, i32 3, i32 4 monotonic monotonic  ret { i32, i1 } %r }
; i8 6
define i8 @atomic_formulas() {
  %p = alloca i8
  store i8 -3, ptr %p
  atomicrmw nand ptr %p, i8 -1 monotonic
  atomicrmw uinc_wrap ptr %p, i8 2 monotonic
  atomicrmw udec_wrap ptr %p, i8 9 monotonic
  atomicrmw usub_cond ptr %p, i8 10 monotonic
  atomicrmw usub_cond ptr %p, i8 3 monotonic
  %r = load i8, ptr %p
  ret i8 %r
}
; unsupported: more memory than the limit
define void @huge() { %p = alloca i8, i64 1099511627776  ret void }
; unsupported: calls nested too deeply
define void @recursion() { call void @recursion()  ret void }

define i8 @ranged(i8 range(i8 -1, 3) %x) { ret i8 %x }
; i8 poison
define i8 @range() { %r = call i8 @ranged(i8 3)  ret i8 %r }
; undefined behaviour: a value marked noundef
define i16 @range_noundef() { %r = load i16, ptr @table, !range !{i16 2, i16 9}, !noundef !{}  ret i16 %r }
; float poison
define nofpclass(nzero) float @nofpclass() { ret float -0.0 }
; ptr poison
define nonnull ptr @nonnull() { ret ptr null }
; undefined behaviour: 8 bytes at offset 0
define dereferenceable(8) ptr @dereferenceable() { ret ptr @counter }
; undefined behaviour: the assumption is false
define void @assume() { call void @llvm.assume(i1 false)  ret void }

define void @writes(ptr %p) memory(argmem: write) { store i32 1, ptr %p  ret void }
; void
define void @argmem() { call void @writes(ptr @counter)  ret void }
; undefined behaviour: the access breaks the memory attributes
define void @memory() memory(read) { call void @writes(ptr @counter)  ret void }
define void @both(ptr noalias %p) { store i32 1, ptr %p  %x = load i32, ptr @counter  ret void }
; undefined behaviour: memory behind a noalias pointer
define void @noalias() { call void @both(ptr @counter)  ret void }
define i8 @other(i8 returned %x) { ret i8 1 }
; undefined behaviour: the result is not the argument
define i8 @returned() { %r = call i8 @other(i8 2)  ret i8 %r }
define void @copy(ptr byval(i32) %p) { store i32 1, ptr %p  ret void }
; i32 0
define i32 @byval() { call void @copy(ptr byval(i32) @counter)  %r = load i32, ptr @counter  ret i32 %r }
; undefined behaviour: !tbaa
define float @tbaa() { store i32 0, ptr @counter, !tbaa !{!2, !2, i64 0}  %r = load float, ptr @counter, !tbaa !{!3, !3, i64 0}  ret float %r }
; i8 0
define i8 @tbaa_char() { store i32 0, ptr @counter, !tbaa !{!2, !2, i64 0}  %r = load i8, ptr @counter, !tbaa !{!1, !1, i64 0}  ret i8 %r }

; i64 40
define i64 @string() { %r = call i64 @strlen(ptr @format)  ret i64 %r }
; exit(3)   -42|a  |+0.12|!%5|255|010|1e+06%
define void @print() {
  %n = call i32 (ptr, ...) @printf(ptr @format, i32 -42, i32 10, double 0.125, i32 33, ptr @format, i32 -1, i64 8, double 1.0e6)
  call void @exit(i32 3)
  unreachable
}
; unsupported: a call of @elsewhere
define void @unknown() { call void @elsewhere()  ret void }

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}

define i32 @inner(ptr %p) memory(argmem: readwrite) { store i32 7, ptr %p  ret i32 7 }
define i32 @passes_on(ptr %p) memory(argmem: readwrite) { %r = call i32 @inner(ptr %p)  ret i32 %r }
define i32 @passes_on_readonly(ptr readonly %p) { %r = call i32 @passes_on(ptr %p)  ret i32 %r }
define i32 @passes_another(ptr %p) memory(argmem: readwrite) { %r = call i32 @passes_on(ptr @counter)  ret i32 %r }
; i32 7
define i32 @nested_arguments() { %r = call i32 @passes_on(ptr @counter)  ret i32 %r }
; undefined behaviour: the access breaks the memory attributes
define i32 @outermost_readonly() { %r = call i32 @passes_on_readonly(ptr @counter)  ret i32 %r }
; undefined behaviour: the access breaks the memory attributes
define i32 @not_the_outer_argument() { %p = alloca i32  %r = call i32 @passes_another(ptr %p)  ret i32 %r }
