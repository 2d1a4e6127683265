; Each function under a comment keeps or breaks one promise.
target datalayout = "e-i64:64"
target triple = "x86_64-unknown-linux-gnu"

@slot = internal global ptr null
@word = global i32 7
@fixed = constant i32 7
@text = constant [3 x i8] c"hi\00"

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @exit(i32)
declare i32 @puts(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.invariant.end.p0(ptr, i64, ptr)
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)
declare void @llvm.va_end.p0(ptr)

define void @keep_address(ptr captures(address) %p) { store ptr %p, ptr @slot  ret void }
define void @keep_reading(ptr captures(address, read_provenance) %p) { store ptr %p, ptr @slot  ret void }
define ptr @hand_back(ptr captures(ret: address, provenance) %p) { ret ptr %p }
define ptr @hand_back_address(ptr captures(ret: address) %p) { ret ptr %p }
; undefined behaviour: the pointer was kept by a call that promised not to capture it
define i32 @captured() { call void @keep_address(ptr @word)  %p = load ptr, ptr @slot  %r = load i32, ptr %p  ret i32 %r }
; i32 7
define i32 @captured_to_read() { call void @keep_reading(ptr @word)  %p = load ptr, ptr @slot  %r = load i32, ptr %p  ret i32 %r }
; undefined behaviour: the pointer was kept
define void @captured_and_written() { call void @keep_reading(ptr @word)  %p = load ptr, ptr @slot  store i32 0, ptr %p  ret void }
; i32 7
define i32 @captured_by_return() { %p = call ptr @hand_back(ptr @word)  %r = load i32, ptr %p  ret i32 %r }
; undefined behaviour: the pointer was kept
define i32 @address_by_return() { %p = call ptr @hand_back_address(ptr @word)  %r = load i32, ptr %p  ret i32 %r }
; undefined behaviour: the pointer was kept
define i32 @captured_by_store() { store ptr @word, ptr @slot, !captures !{!"address"}  %p = load ptr, ptr @slot  %r = load i32, ptr %p  ret i32 %r }

define i32 @early_read(ptr initializes((0, 4)) %p) { %r = load i32, ptr %p  store i32 1, ptr %p  ret i32 %r }
define i32 @late_read(ptr initializes((0, 4)) %p) { store i32 1, ptr %p  %r = load i32, ptr %p  ret i32 %r }
define void @half_done(ptr initializes((0, 4)) %p) { store i16 1, ptr %p  ret void }
; i32 poison
define i32 @read_before_initialised() { %r = call i32 @early_read(ptr @word)  ret i32 %r }
; i32 1
define i32 @read_once_initialised() { %r = call i32 @late_read(ptr @word)  ret i32 %r }
; i32 0x1 with the bits 0xffff0000 free
define i32 @not_initialised() { call void @half_done(ptr @word)  %r = load i32, ptr @word  ret i32 %r }

; i32 poison
define i32 @write_only_read() memory(write) { %r = load i32, ptr @word  ret i32 %r }
; i32 3
define i32 @write_only_read_back() memory(write) { store i32 3, ptr @word  %r = load i32, ptr @word  ret i32 %r }
; i32 7
define i32 @write_only_leaves_memory() { %x = call i32 @write_only_read()  %r = load i32, ptr @word  ret i32 %r }
define void @take_writable(ptr writable dereferenceable(4) %p) { ret void }
; undefined behaviour: a constant is passed as writable
define void @not_writable() { call void @take_writable(ptr @fixed)  ret void }
; undefined behaviour: 64 bytes at offset 0 are outside an object of 4
define void @prefetch_too_much() { call void @llvm.prefetch.p0(ptr dereferenceable_or_null(64) @word, i32 0, i32 3, i32 1)  ret void }
; i32 7
define i32 @prefetch_anything() { call void @llvm.prefetch.p0(ptr align 8 poison, i32 0, i32 3, i32 1)  ret i32 7 }
; undefined behaviour: @puts has an effect
define void @prints() memory(read) { call i32 @puts(ptr @text)  ret void }

define void @poke() { %p = load ptr, ptr @slot  store i8 0, ptr %p  ret void }
define void @ignore(ptr %p) { ret void }
; undefined behaviour: the access breaks the memory attributes of a function or parameter, or a call's tail marker
define void @tail_reaches_alloca() { %a = alloca i8  store ptr %a, ptr @slot  tail call void @poke()  ret void }
; void
define void @tail_ignores_alloca() { %a = alloca i8  tail call void @ignore(ptr %a)  ret void }

define void @drop(ptr %p) nofree { call void @free(ptr %p)  ret void }
define void @drop_argument(ptr nofree %p) { call void @free(ptr %p)  ret void }
; undefined behaviour: a nofree function frees
define void @frees_older() { %p = call ptr @malloc(i64 1)  call void @drop(ptr %p)  ret void }
; void
define void @frees_own() nofree { %p = call ptr @malloc(i64 1)  call void @free(ptr %p)  ret void }
; undefined behaviour: a nofree argument is freed
define void @frees_argument() { %p = call ptr @malloc(i64 1)  call void @drop_argument(ptr %p)  ret void }
; undefined behaviour: the program ends inside a function that promises to return
define void @exits() willreturn { call void @exit(i32 0)  unreachable }
; undefined behaviour: a nosync function synchronises
define i32 @acquires() nosync { %r = load atomic i32, ptr @word acquire, align 4  ret i32 %r }
; i32 7
define i32 @relaxed() nosync { %r = load atomic i32, ptr @word monotonic, align 4  ret i32 %r }
define void @again() { call void @recurses()  ret void }
; undefined behaviour: a norecurse function recurses
define void @recurses() norecurse { call void @again()  ret void }
; undefined behaviour: a nocreateundeforpoison function
define i8 @makes_poison() nocreateundeforpoison { %r = shl i8 1, 9  ret i8 %r }

; undefined behaviour: a noalias result is not new memory
define noalias ptr @old_memory() { ret ptr @word }
define noalias ptr @remembered() { %p = call ptr @malloc(i64 1)  store ptr %p, ptr @slot  ret ptr %p }
; i8 4
define i8 @new_memory() { %p = call ptr @remembered()  store i8 4, ptr %p  %r = load i8, ptr %p  ret i8 %r }
; undefined behaviour: the object has been freed
define void @second_pointer() { %p = call ptr @remembered()  call void @poke()  ret void }
define ptr @too_much(i64 %n) allocsize(0) { %p = call ptr @malloc(i64 9)  ret ptr %p }
; unsupported: allocsize
define void @wrong_size() { %p = call ptr @too_much(i64 8)  ret void }

define i8 @divide(i8 %x) speculatable { %r = udiv i8 1, %x  ret i8 %r }
define i8 @double(i8 %x) speculatable { %r = add i8 %x, %x  ret i8 %r }
; unsupported: speculatable on @divide
define i8 @dead_call() { ret i8 0  dead: %r = call i8 @divide(i8 0)  ret i8 %r }
; i8 4
define i8 @safe_speculation() { %r = call i8 @double(i8 2)  ret i8 %r }
; undefined behaviour: the callee is not among those of !callees
define void @wrong_callee() { %f = select i1 true, ptr @poke, ptr @again  call void %f(), !callees !{ptr @again}  ret void }

; unsupported: !promise.of.tomorrow
define i32 @unknown_metadata() { %r = load i32, ptr @word, !promise.of.tomorrow !{}  ret i32 %r }
; unsupported: the attribute tomorrow
define void @unknown_attribute() tomorrow { ret void }
; unsupported: the loop property llvm.loop.tomorrow
define void @unknown_property() { br label %end, !llvm.loop !20  end: ret void }
; void
define void @unknown_bundle() { call void @ignore(ptr null) [ "deopt"(i32 1), "other"() ]  ret void }

; undefined behaviour: !tbaa
define void @two_stores() { store i32 0, ptr @word, !tbaa !2  store float 0.0, ptr @word, !tbaa !4  ret void }
; undefined behaviour: !tbaa
define void @store_after_load() { %x = load i32, ptr @word, !tbaa !2  store float 0.0, ptr @word, !tbaa !4  ret void }
; i16 7
define i16 @two_loads() { %x = load i32, ptr @word, !tbaa !2  %r = load i16, ptr @word, !tbaa !4  ret i16 %r }
; undefined behaviour: !tbaa
define void @copied_field() {
  %a = alloca i32
  store float 0.0, ptr @word, !tbaa !4
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @word, i64 4, i1 false), !tbaa.struct !{i64 0, i64 4, !2}
  ret void
}

; undefined behaviour: !noalias and !alias.scope
define void @scopes_overlap() { store i32 0, ptr @word, !alias.scope !12  %x = load i32, ptr @word, !noalias !12  ret void }
; undefined behaviour: !noalias and !alias.scope
define void @scope_on_call() { store ptr @word, ptr @slot  %x = load i32, ptr @word, !alias.scope !12  call void @poke(), !noalias !12  ret void }
; void
define void @scope_declared_anew() {
  store i32 0, ptr @word, !alias.scope !12
  call void @llvm.experimental.noalias.scope.decl(metadata !12)
  %x = load i32, ptr @word, !noalias !12
  ret void
}

define void @count(i64 %stride) {
entry:
  %a = alloca [4 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = mul i64 %i, %stride
  %p = getelementptr i8, ptr %a, i64 %at
  store i8 0, ptr %p, !llvm.access.group !13
  %x = load i8, ptr %p, !llvm.access.group !13
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %end, label %loop, !llvm.loop !14
end:
  ret void
}
; void
define void @parallel() { call void @count(i64 1)  ret void }
; undefined behaviour: one iteration of a parallel loop depends on another
define void @not_parallel() { call void @count(i64 0)  ret void }

; i32 7
define i32 @invariant() { %r = load i32, ptr @word, !invariant.load !{}  ret i32 %r }
; undefined behaviour: invariant memory is written
define void @written_later() { %r = load i32, ptr @word, !invariant.load !{}  store i32 0, ptr @word  ret void }
; unsupported: an invariant load
define void @written_earlier() { store i32 0, ptr @word  %r = load i32, ptr @word, !invariant.load !{}  ret void }
; undefined behaviour: invariant memory is written
define void @started() { %t = call ptr @llvm.invariant.start.p0(i64 4, ptr @word)  store i32 0, ptr @word  ret void }
; void
define void @ended() {
  %t = call ptr @llvm.invariant.start.p0(i64 4, ptr @word)
  call void @llvm.invariant.end.p0(ptr %t, i64 4, ptr @word)
  store i32 0, ptr @word
  ret void
}
; unsupported: !invariant.group
define void @group() { store i32 1, ptr @word, !invariant.group !{}  store i32 2, ptr @word  %r = load i32, ptr @word, !invariant.group !{}  ret void }

define i64 @second(i32 %n, ...) {
  %list = alloca [24 x i8], align 8
  %copy = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i32
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  %r = va_arg ptr %copy, i64
  ret i64 %r
}
define i32 @as_clang_reads(i32 %n, ...) {
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %used = load i32, ptr %list
  %field = getelementptr i8, ptr %list, i64 8
  %area = load ptr, ptr %field
  %x = load i32, ptr %area
  %r = add i32 %x, %used
  ret i32 %r
}
; i64 -9
define i64 @variadic() { %r = call i64 (i32, ...) @second(i32 0, i32 1, i64 -9)  ret i64 %r }
; undefined behaviour: 8 bytes at offset 8 are outside
define i64 @too_few() { %r = call i64 (i32, ...) @second(i32 0, i32 1)  ret i64 %r }
; i32 53
define i32 @registers_used_up() { %r = call i32 (i32, ...) @as_clang_reads(i32 0, i32 5)  ret i32 %r }

; i8 2
define i8 @computed_goto() {
  %to = select i1 false, ptr blockaddress(@computed_goto, %one), ptr blockaddress(@computed_goto, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i8 1
two:
  ret i8 2
}
; undefined behaviour: invariant memory is written
define void @oldest_immutable_tag() { %r = load i32, ptr @word, !tbaa !{!"node", !0, i64 1}  store i32 0, ptr @word  ret void }

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!"float", !0, i64 0}
!4 = !{!3, !3, i64 0}
!10 = distinct !{!10}
!11 = distinct !{!11, !10}
!12 = !{!11}
!13 = distinct !{}
!14 = distinct !{!14, !15}
!15 = !{!"llvm.loop.parallel_accesses", !13}
!20 = distinct !{!20, !21}
!21 = !{!"llvm.loop.tomorrow"}
