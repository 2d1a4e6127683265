; Each comment says how @NAME.out compares with @NAME over many worlds.
target datalayout = "e-i64:64"

@public = global i32 0
@cursor = global ptr null
@hidden = internal global i32 0
@hello = private unnamed_addr constant [6 x i8] c"hello\00"
@hello.again = private unnamed_addr constant [6 x i8] c"hello\00"
@jello = private unnamed_addr constant [6 x i8] c"jello\00"
@line = private unnamed_addr constant [4 x i8] c"%d\0A\00"
@stderr = external global ptr
@stdout = external global ptr
@A = external constant i8
@B = external constant i8

declare void @use(i32)
declare void @other(i32)
declare i32 @get()
declare ptr @find()
declare void @take(ptr)
declare void @borrow(ptr captures(none))
declare void @tick() nounwind willreturn memory(inaccessiblemem: readwrite)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @anywhere(i32) nounwind willreturn memory(none) speculatable
declare i32 @slow(i32) nounwind memory(none)
declare i32 @peek(ptr) nounwind willreturn memory(argmem: read)
declare i32 @look() nounwind willreturn memory(read)
declare void @fill(ptr writeonly captures(none)) nounwind willreturn memory(argmem: write)
declare void @die() noreturn nounwind
declare range(i32 5, 9) i32 @ranged()
declare i32 @personality(...)
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @_Znwm(i64)
declare void @_ZdlPvm(ptr, i64)
declare ptr @pool(i64) allockind("alloc,zeroed") allocsize(0)
declare i32 @printf(ptr, ...)
declare i32 @fprintf(ptr, ptr, ...)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare void @abort()
declare void @llvm.trap()
declare void @llvm.sideeffect()
declare i32 @llvm.eh.typeid.for.p0(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; wrong value
define void @argument() { call void @use(i32 1)  ret void }
define void @argument.out() { call void @use(i32 2)  ret void }
; refines
define void @free_argument() { call void @use(i32 undef)  ret void }
define void @free_argument.out() { call void @use(i32 2)  ret void }
; wrong call
define void @order() { call void @use(i32 1)  call void @other(i32 1)  ret void }
define void @order.out() { call void @other(i32 1)  call void @use(i32 1)  ret void }
; wrong call
define void @dropped() { call void @tick()  ret void }
define void @dropped.out() { ret void }
; wrong call
define void @added() { ret void }
define void @added.out() { call void @tick()  ret void }
; wrong call
define i32 @merged() { %a = call i32 @get()  %b = call i32 @get()  ret i32 %b }
define i32 @merged.out() { %a = call i32 @get()  ret i32 %a }
; wrong value
define void @callback(ptr %f) { call void %f(i32 1)  ret void }
define void @callback.out(ptr %f) { call void %f(i32 2)  ret void }
; wrong call
define void @which_callback(ptr %f, ptr %g) { call void %f()  ret void }
define void @which_callback.out(ptr %f, ptr %g) { call void %g()  ret void }
; refines
define i1 @result_in_range() { %x = call i32 @ranged()  %r = icmp ult i32 %x, 9  ret i1 %r }
define i1 @result_in_range.out() { %x = call i32 @ranged()  ret i1 true }
; new poison
define ptr @may_be_null() { %p = call ptr @find()  ret ptr %p }
define ptr @may_be_null.out() { %p = call nonnull ptr @find()  ret ptr %p }
; wrong value
define void @foreign_store() { %p = call ptr @find()  store i32 8, ptr %p  ret void }
define void @foreign_store.out() { %p = call ptr @find()  store i32 9, ptr %p  ret void }
; inconclusive
define void @past_a_page() nounwind willreturn {
entry:
  %p = call nonnull ptr @find()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %at
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 2000
  br i1 %done, label %end, label %loop
end:
  ret void
}
define void @past_a_page.out() { %p = call ptr @find()  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2000, i1 false)  ret void }
; refines
define void @same_string() { call void @take(ptr @hello)  ret void }
define void @same_string.out() { call void @take(ptr @hello.again)  ret void }
; wrong value
define void @other_string() { call void @take(ptr @hello)  ret void }
define void @other_string.out() { call void @take(ptr @jello)  ret void }

; wrong value
define void @store_seen() { store i32 8, ptr @public  call void @use(i32 0)  store i32 9, ptr @public  ret void }
define void @store_seen.out() { call void @use(i32 0)  store i32 9, ptr @public  ret void }
; refines
define void @store_unseen() { store i32 8, ptr @public  call void @tick()  store i32 9, ptr @public  ret void }
define void @store_unseen.out() { call void @tick()  store i32 9, ptr @public  ret void }
; wrong value
define i32 @load_hoisted() { call void @use(i32 0)  %r = load i32, ptr @public  ret i32 %r }
define i32 @load_hoisted.out() { %r = load i32, ptr @public  call void @use(i32 0)  ret i32 %r }
; wrong value
define i32 @written_before() { %r = load i32, ptr @public  ret i32 %r }
define i32 @written_before.out() { ret i32 0 }
; wrong value
define void @starts_null() { %p = load ptr, ptr @cursor  store i32 8, ptr %p  ret void }
define void @starts_null.out() { %p = load ptr, ptr @cursor  store i32 9, ptr %p  ret void }
; wrong provenance
define ptr @distance(ptr %p, ptr %q) { %i = ptrtoint ptr %p to i64  %j = ptrtoint ptr %q to i64  %d = sub i64 %j, %i  %r = getelementptr i8, ptr %p, i64 %d  ret ptr %r }
define ptr @distance.out(ptr %p, ptr %q) { ret ptr %q }
; refines
define ptr @by_integers(ptr %p, ptr %q) { %i = ptrtoint ptr %p to i64  %j = ptrtoint ptr %q to i64  %d = sub i64 %j, %i  %n = add i64 %i, %d  %r = inttoptr i64 %n to ptr  ret ptr %r }
define ptr @by_integers.out(ptr %p, ptr %q) { ret ptr %q }
; new poison
define void @inferred_dead(ptr %p) { store i32 8, ptr %p  ret void }
define void @inferred_dead.out(ptr dead_on_return %p) { store i32 8, ptr %p  ret void }
; refines
define ptr @may_fail() { %p = call ptr @malloc(i64 4)  store i32 8, ptr %p  ret ptr %p }
define ptr @may_fail.out() { ret ptr null }
; refines
define i32 @internal() { store i32 8, ptr @hidden  call void @use(i32 0)  %r = load i32, ptr @hidden  ret i32 %r }
define i32 @internal.out() { call void @use(i32 0)  ret i32 8 }
; refines
define i32 @exclusive(ptr noalias %p) nounwind { store i32 8, ptr %p  call void @use(i32 0)  %r = load i32, ptr %p  ret i32 %r }
define i32 @exclusive.out(ptr noalias %p) nounwind { call void @use(i32 0)  store i32 8, ptr %p  ret i32 8 }
; wrong value
define i32 @escaped() { %a = alloca i32  call void @take(ptr %a)  store i32 8, ptr %a  call void @use(i32 0)  %r = load i32, ptr %a  ret i32 %r }
define i32 @escaped.out() { %a = alloca i32  call void @take(ptr %a)  store i32 8, ptr %a  call void @use(i32 0)  ret i32 8 }
; refines
define i32 @borrowed() { %a = alloca i32  call void @borrow(ptr %a)  store i32 8, ptr %a  call void @use(i32 0)  %r = load i32, ptr %a  ret i32 %r }
define i32 @borrowed.out() { %a = alloca i32  call void @borrow(ptr %a)  call void @use(i32 0)  ret i32 8 }
; wrong value
define void @behind_a_pointer() { %a = alloca i32  %b = alloca ptr  store i32 8, ptr %a  store ptr %a, ptr %b  call void @take(ptr %b)  ret void }
define void @behind_a_pointer.out() { %b = alloca ptr  %a = alloca i32  store i32 9, ptr %a  store ptr %a, ptr %b  call void @take(ptr %b)  ret void }
; refines
define void @call_slot(ptr noalias %p) { %a = alloca i32  call void @fill(ptr %a)  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 4, i1 false)  ret void }
define void @call_slot.out(ptr noalias %p) { call void @fill(ptr %p)  ret void }
; refines
define void @by_value(ptr %p) { %a = alloca i32  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)  call void @take(ptr byval(i32) %a)  ret void }
define void @by_value.out(ptr %p) { call void @take(ptr byval(i32) %p)  ret void }
; refines
define void @second_life() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @take(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 8, ptr %a
  call void @use(i32 0)
  ret void
}
define void @second_life.out() { %a = alloca i32  call void @take(ptr %a)  call void @use(i32 0)  ret void }

; refines
define i32 @pure_merged() { %a = call i32 @pure(i32 1)  call void @tick()  %b = call i32 @pure(i32 1)  %c = call i32 @pure(i32 2)  %r = sub i32 %a, %b  ret i32 %r }
define i32 @pure_merged.out() { call void @tick()  ret i32 0 }
; wrong call
define i32 @pure_argument() { %r = call i32 @pure(i32 1)  ret i32 %r }
define i32 @pure_argument.out() { %r = call i32 @pure(i32 2)  ret i32 %r }
; refines
define void @speculated() { ret void }
define void @speculated.out() { %x = call i32 @anywhere(i32 2)  ret void }
; wrong call
define void @might_not_return() { %x = call i32 @slow(i32 2)  ret void }
define void @might_not_return.out() { ret void }
; wrong value
define i32 @stale_query(ptr %p) { %a = call i32 @peek(ptr %p)  store i32 8, ptr %p  %b = call i32 @peek(ptr %p)  ret i32 %b }
define i32 @stale_query.out(ptr %p) { %a = call i32 @peek(ptr %p)  store i32 8, ptr %p  ret i32 %a }
; wrong value
define i32 @hidden_state() { %a = call i32 @look()  call void @tick()  %b = call i32 @look()  ret i32 %b }
define i32 @hidden_state.out() { %a = call i32 @look()  call void @tick()  ret i32 %a }
; refines
define void @dead_write() { %a = alloca i32  call void @fill(ptr %a)  ret void }
define void @dead_write.out() { ret void }
; wrong value
define void @live_write(ptr %p) { call void @fill(ptr %p)  ret void }
define void @live_write.out(ptr %p) { ret void }
; wrong call
define void @marker() { call void @llvm.sideeffect()  ret void }
define void @marker.out() { ret void }

; new undefined behaviour
define void @never_returns() { call void @use(i32 0)  unreachable }
define void @never_returns.out() { unreachable }
; refines
define void @halts() { call void @die()  store i32 8, ptr @public  ret void }
define void @halts.out() { call void @die()  unreachable }
; new undefined behaviour
define void @inferred_willreturn() { call void @use(i32 0)  ret void }
define void @inferred_willreturn.out() willreturn { call void @use(i32 0)  ret void }
; new undefined behaviour
define void @inferred_nounwind() { call void @use(i32 0)  ret void }
define void @inferred_nounwind.out() nounwind { call void @use(i32 0)  ret void }
; new undefined behaviour
define void @inferred_memory() { call void @tick()  ret void }
define void @inferred_memory.out() memory(none) { call void @tick()  ret void }
; new undefined behaviour
define void @inferred_readonly(ptr %p) { call void @take(ptr %p)  ret void }
define void @inferred_readonly.out(ptr readonly %p) { call void @take(ptr %p)  ret void }
; new undefined behaviour
define void @inferred_tail() { %a = alloca i32  call void @take(ptr %a)  ret void }
define void @inferred_tail.out() { %a = alloca i32  tail call void @take(ptr %a)  ret void }
; captured pointer
define void @inferred_captures(ptr %p, ptr %q) { store ptr %p, ptr %q  ret void }
define void @inferred_captures.out(ptr captures(none) %p, ptr %q) { store ptr %p, ptr %q  ret void }
; new undefined behaviour
define void @inferred_noalias(ptr %p) { store i32 1, ptr %p  call void @use(i32 0)  ret void }
define void @inferred_noalias.out(ptr noalias %p) { store i32 1, ptr %p  call void @use(i32 0)  ret void }
; new poison
define i32 @inferred_writeonly(ptr %p) { %r = load i32, ptr %p  ret i32 %r }
define i32 @inferred_writeonly.out(ptr writeonly %p) { %r = load i32, ptr %p  ret i32 %r }
; refines
define void @stored_back(ptr writeonly writable dereferenceable(4) %p) { ret void }
define void @stored_back.out(ptr writeonly writable dereferenceable(4) %p) { %x = load i32, ptr %p  store i32 %x, ptr %p  ret void }
; new undefined behaviour
define i32 @assumed_alignment() { %r = load i32, ptr @public, align 4  ret i32 %r }
define i32 @assumed_alignment.out() { %r = load i32, ptr @public, align 16  ret i32 %r }

; wrong value
define i32 @caught() personality ptr @personality {
  invoke void @use(i32 0) to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr @B
  %selector = extractvalue { ptr, i32 } %e, 1
  %id = call i32 @llvm.eh.typeid.for.p0(ptr @B)
  %is = icmp eq i32 %selector, %id
  %r = select i1 %is, i32 2, i32 1
  ret i32 %r
}
define i32 @caught.out() personality ptr @personality {
  invoke void @use(i32 0) to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr @B
  ret i32 1
}
; refines
define void @empty_cleanup() personality ptr @personality {
  invoke void @use(i32 0) to label %fine unwind label %pad
fine:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define void @empty_cleanup.out() { call void @use(i32 0)  ret void }
; wrong value
define void @cleanup() personality ptr @personality {
  invoke void @use(i32 0) to label %fine unwind label %pad
fine:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i32 8, ptr @public
  resume { ptr, i32 } %e
}
define void @cleanup.out() { call void @use(i32 0)  ret void }
; refines
define void @dead_on_unwind(ptr noalias dead_on_unwind %p) { store i32 8, ptr %p  call void @use(i32 0)  store i32 9, ptr %p  ret void }
define void @dead_on_unwind.out(ptr noalias dead_on_unwind %p) { call void @use(i32 0)  store i32 9, ptr %p  ret void }
; wrong value
define void @live_on_unwind(ptr noalias %p) { store i32 8, ptr %p  call void @use(i32 0)  store i32 9, ptr %p  ret void }
define void @live_on_unwind.out(ptr noalias %p) { call void @use(i32 0)  store i32 9, ptr %p  ret void }

; wrong call
define void @volatile_load(ptr %p) { %x = load volatile i32, ptr %p  ret void }
define void @volatile_load.out(ptr %p) { ret void }
; wrong value
define void @volatile_order(ptr %p) { store volatile i8 1, ptr %p  store volatile i8 2, ptr %p  store i8 0, ptr %p  ret void }
define void @volatile_order.out(ptr %p) { store volatile i8 2, ptr %p  store volatile i8 1, ptr %p  store i8 0, ptr %p  ret void }
; refines
define void @volatile_copy(ptr %p) { %a = alloca i32  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 true)  ret void }
define void @volatile_copy.out(ptr %p) { %x = load volatile i32, ptr %p, align 1  ret void }
; wrong value
define void @valid_null() null_pointer_is_valid { store i32 8, ptr null  ret void }
define void @valid_null.out() null_pointer_is_valid { store i32 9, ptr null  ret void }
; inconclusive
define i8 @offset_from_null() { %p = getelementptr i8, ptr null, i64 8000  %r = load i8, ptr %p  ret i8 %r }
define i8 @offset_from_null.out() { unreachable }

; wrong exit
define void @endless() { br label %loop  loop: br label %loop }
define void @endless.out() { ret void }
; wrong exit
define void @endless_stores(ptr %p) { br label %loop  loop: store i8 1, ptr %p  store i8 2, ptr %p  br label %loop }
define void @endless_stores.out(ptr %p) { ret void }
; refines
define void @long_count(ptr %p) { br label %loop  loop: call void @increment(ptr %p)  %done = call i1 @is_full(ptr %p)  br i1 %done, label %end, label %loop  end: ret void }
define void @long_count.out(ptr %p) { store i16 3000, ptr %p  ret void }
define void @increment(ptr %p) { %x = load i16, ptr %p  %y = add i16 %x, 1  store i16 %y, ptr %p  ret void }
define i1 @is_full(ptr %p) { %x = load i16, ptr %p  %r = icmp eq i16 %x, 3000  ret i1 %r }
; inconclusive
define void @must_progress() mustprogress { br label %loop  loop: br label %loop }
define void @must_progress.out() { ret void }
; wrong exit
define void @made_endless() { ret void }
define void @made_endless.out() { br label %loop  loop: br label %loop }
; refines
define void @traps() { call void @llvm.trap()  unreachable }
define void @traps.out() { call void @abort()  unreachable }
; wrong exit
define void @trap_dropped() { call void @llvm.trap()  unreachable }
define void @trap_dropped.out() { ret void }

; refines
define i32 @elided_new() { %p = call ptr @_Znwm(i64 4)  store i32 8, ptr %p  %r = load i32, ptr %p  call void @_ZdlPvm(ptr %p, i64 4)  ret i32 %r }
define i32 @elided_new.out() { ret i32 8 }
; refines
define i32 @elided_allocator() { %p = call ptr @pool(i64 4)  %r = load i32, ptr %p  ret i32 %r }
define i32 @elided_allocator.out() { ret i32 0 }
; wrong value
define ptr @returned_block() { %p = call ptr @malloc(i64 4)  store i32 8, ptr %p  ret ptr %p }
define ptr @returned_block.out() { %p = call ptr @malloc(i64 4)  store i32 9, ptr %p  ret ptr %p }
; refines
define void @freed_input(ptr %p) { store i32 8, ptr %p  call void @free(ptr %p)  ret void }
define void @freed_input.out(ptr %p) { call void @free(ptr %p)  ret void }
; refines
define void @stream() { %f = load ptr, ptr @stderr  call i32 (ptr, ptr, ...) @fprintf(ptr %f, ptr @hello)  ret void }
define void @stream.out() { %f = load ptr, ptr @stderr  call i64 @fwrite(ptr @hello, i64 5, i64 1, ptr %f)  ret void }
; wrong output
define void @wrong_stream() { %f = load ptr, ptr @stderr  call i32 (ptr, ptr, ...) @fprintf(ptr %f, ptr @hello)  ret void }
define void @wrong_stream.out() { call i32 (ptr, ...) @printf(ptr @hello)  ret void }
; wrong output
define void @printed_late() { call i32 (ptr, ...) @printf(ptr @line, i32 1)  call void @tick()  ret void }
define void @printed_late.out() { call void @tick()  call i32 (ptr, ...) @printf(ptr @line, i32 1)  ret void }

; wrong exit
define void @recurses(i32 %x) { call void @recurses(i32 %x)  ret void }
define void @recurses.out(i32 %x) { ret void }

define internal i32 @count(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %less = add i32 %n, -1
  %r = call i32 @count(i32 %less)
  ret i32 %r
end:
  ret i32 7
}
; refines
define i32 @deep() { %r = call i32 @count(i32 300)  ret i32 %r }
define i32 @deep.out() { ret i32 7 }

define internal i64 @second(i32 %first, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %pair = va_arg ptr %list, { i64, i64 }
  %r = extractvalue { i64, i64 } %pair, 1
  ret i64 %r
}
; wrong value
define i64 @struct_among_varargs() {
  %p = alloca { i64, i64 }
  store { i64, i64 } { i64 1, i64 2 }, ptr %p
  %r = call i64 (i32, ...) @second(i32 0, ptr byval({ i64, i64 }) %p)
  ret i64 %r
}
define i64 @struct_among_varargs.out() { ret i64 1 }

; wrong value
define i32 @extends() { %r = sext i8 undef to i32  ret i32 %r }
define i32 @extends.out() { %r = zext i8 undef to i32  ret i32 %r }
; refines
define void @standard_output() { call i32 (ptr, ...) @printf(ptr @hello)  ret void }
define void @standard_output.out() { %s = load ptr, ptr @stdout  call i64 @fwrite(ptr @hello, i64 5, i64 1, ptr %s)  ret void }
declare i32 @strcmp(ptr, ptr)
; wrong value
define i1 @greater_is_unequal() { %r = call i32 @strcmp(ptr @jello, ptr @hello)  %z = icmp eq i32 %r, 0  ret i1 %z }
define i1 @greater_is_unequal.out() { ret i1 true }
; wrong value
define i1 @greater_is_positive() { %r = call i32 @strcmp(ptr @jello, ptr @hello)  %z = icmp sgt i32 %r, 0  ret i1 %z }
define i1 @greater_is_positive.out() { ret i1 false }
define void @ignores(ptr readnone byval(i8) %p) { ret void }
; refines
define void @unread_copy(ptr %p) { call void @ignores(ptr byval(i8) %p)  ret void }
define void @unread_copy.out(ptr readnone %p) memory(none) { call void @ignores(ptr byval(i8) %p)  ret void }
