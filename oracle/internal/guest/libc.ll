; The part of the C library that backends call, and that generated programs do.
; WORD is the integer that is as wide as a pointer. Each paragraph is one routine.

define weak i8* @memmove(i8* %to, i8* %from, WORD %n) {
entry:
  %isForward = icmp ult i8* %to, %from
  br label %loop
loop:
  %left = phi WORD [ %n, %entry ], [ %left1, %copy ]
  %more = icmp ne WORD %left, 0
  br i1 %more, label %copy, label %done
copy:
  %left1 = sub WORD %left, 1
  %copied = sub WORD %n, %left
  %i = select i1 %isForward, WORD %copied, WORD %left1
  %p = getelementptr i8, i8* %from, WORD %i
  %q = getelementptr i8, i8* %to, WORD %i
  %c = load i8, i8* %p
  store i8 %c, i8* %q
  br label %loop
done:
  ret i8* %to
}

define weak i8* @memcpy(i8* %to, i8* %from, WORD %n) {
  %r = call i8* @memmove(i8* %to, i8* %from, WORD %n)
  ret i8* %r
}

define weak i8* @memset(i8* %to, i32 %value, WORD %n) {
entry:
  %c = trunc i32 %value to i8
  br label %loop
loop:
  %i = phi WORD [ 0, %entry ], [ %i1, %set ]
  %more = icmp ne WORD %i, %n
  br i1 %more, label %set, label %done
set:
  %p = getelementptr i8, i8* %to, WORD %i
  store i8 %c, i8* %p
  %i1 = add WORD %i, 1
  br label %loop
done:
  ret i8* %to
}

; Compares up to the first difference, or a byte that is %end.
define weak i32 @irsift.compareBytes(i8* %a, i8* %b, WORD %n, i32 %end) {
entry:
  br label %loop
loop:
  %i = phi WORD [ 0, %entry ], [ %i1, %compare ]
  %more = icmp ne WORD %i, %n
  br i1 %more, label %compare, label %done
compare:
  %p = getelementptr i8, i8* %a, WORD %i
  %q = getelementptr i8, i8* %b, WORD %i
  %x = load i8, i8* %p
  %y = load i8, i8* %q
  %wideX = zext i8 %x to i32
  %wideY = zext i8 %y to i32
  %difference = sub i32 %wideX, %wideY
  %i1 = add WORD %i, 1
  %differs = icmp ne i32 %difference, 0
  %ends = icmp eq i32 %wideX, %end
  %stops = or i1 %differs, %ends
  br i1 %stops, label %done, label %loop
done:
  %r = phi i32 [ 0, %loop ], [ %difference, %compare ]
  ret i32 %r
}

define weak signext i32 @memcmp(i8* %a, i8* %b, WORD %n) {
  %r = call i32 @irsift.compareBytes(i8* %a, i8* %b, WORD %n, i32 -1)
  ret i32 %r
}

define weak signext i32 @bcmp(i8* %a, i8* %b, WORD %n) {
  %r = call i32 @irsift.compareBytes(i8* %a, i8* %b, WORD %n, i32 -1)
  ret i32 %r
}

define weak signext i32 @strcmp(i8* %a, i8* %b) {
  %r = call i32 @irsift.compareBytes(i8* %a, i8* %b, WORD -1, i32 0)
  ret i32 %r
}

define weak signext i32 @strncmp(i8* %a, i8* %b, WORD %n) {
  %r = call i32 @irsift.compareBytes(i8* %a, i8* %b, WORD %n, i32 0)
  ret i32 %r
}

; The index of the first such byte, or %n.
define weak WORD @irsift.find(i8* %s, i32 %value, WORD %n) {
entry:
  %wanted = trunc i32 %value to i8
  br label %loop
loop:
  %i = phi WORD [ 0, %entry ], [ %i1, %look ]
  %more = icmp ne WORD %i, %n
  br i1 %more, label %look, label %done
look:
  %p = getelementptr i8, i8* %s, WORD %i
  %c = load i8, i8* %p
  %i1 = add WORD %i, 1
  %found = icmp eq i8 %c, %wanted
  br i1 %found, label %done, label %loop
done:
  ret WORD %i
}

define weak WORD @strnlen(i8* %s, WORD %n) {
  %r = call WORD @irsift.find(i8* %s, i32 0, WORD %n)
  ret WORD %r
}

define weak WORD @strlen(i8* %s) {
  %r = call WORD @irsift.find(i8* %s, i32 0, WORD -1)
  ret WORD %r
}

define weak i8* @memchr(i8* %s, i32 %value, WORD %n) {
  %i = call WORD @irsift.find(i8* %s, i32 %value, WORD %n)
  %p = getelementptr i8, i8* %s, WORD %i
  %found = icmp ne WORD %i, %n
  %r = select i1 %found, i8* %p, i8* null
  ret i8* %r
}

define weak i8* @strchr(i8* %s, i32 %value) {
  %length = call WORD @irsift.find(i8* %s, i32 0, WORD -1)
  %n = add WORD %length, 1
  %r = call i8* @memchr(i8* %s, i32 %value, WORD %n)
  ret i8* %r
}

define weak i8* @strrchr(i8* %s, i32 %value) {
entry:
  %wanted = trunc i32 %value to i8
  br label %loop
loop:
  %p = phi i8* [ %s, %entry ], [ %p1, %loop ]
  %last = phi i8* [ null, %entry ], [ %r, %loop ]
  %c = load i8, i8* %p
  %found = icmp eq i8 %c, %wanted
  %r = select i1 %found, i8* %p, i8* %last
  %p1 = getelementptr i8, i8* %p, WORD 1
  %more = icmp ne i8 %c, 0
  br i1 %more, label %loop, label %done
done:
  ret i8* %r
}

define weak i8* @stpcpy(i8* %to, i8* %from) {
  %length = call WORD @irsift.find(i8* %from, i32 0, WORD -1)
  %n = add WORD %length, 1
  call i8* @memmove(i8* %to, i8* %from, WORD %n)
  %end = getelementptr i8, i8* %to, WORD %length
  ret i8* %end
}

define weak i8* @strcpy(i8* %to, i8* %from) {
  call i8* @stpcpy(i8* %to, i8* %from)
  ret i8* %to
}

define weak i8* @strcat(i8* %to, i8* %from) {
  %length = call WORD @irsift.find(i8* %to, i32 0, WORD -1)
  %end = getelementptr i8, i8* %to, WORD %length
  call i8* @stpcpy(i8* %end, i8* %from)
  ret i8* %to
}

define weak i8* @strncpy(i8* %to, i8* %from, WORD %n) {
  %length = call WORD @irsift.find(i8* %from, i32 0, WORD %n)
  call i8* @memset(i8* %to, i32 0, WORD %n)
  call i8* @memmove(i8* %to, i8* %from, WORD %length)
  ret i8* %to
}

; Memory is never reused. Once it is used up the process ends, and the harness starts another.
@irsift.heap = internal global [16777216 x i8] zeroinitializer, align 16
@irsift.used = internal global WORD 0
define weak i8* @malloc(WORD %n) {
entry:
  %used = load WORD, WORD* @irsift.used
  %room = sub WORD 16777200, %used
  %fits = icmp ult WORD %n, %room
  br i1 %fits, label %take, label %full
take:
  %end = add WORD %used, %n
  %last = or WORD %end, 15
  %next = add WORD %last, 1
  store WORD %next, WORD* @irsift.used
  %p = getelementptr [16777216 x i8], [16777216 x i8]* @irsift.heap, WORD 0, WORD %used
  ret i8* %p
full:
  call void @irsift.exit(WORD GIVESUP)
  unreachable
}

define weak i8* @calloc(WORD %count, WORD %size) {
  %n = mul WORD %count, %size
  %p = call i8* @malloc(WORD %n)
  ret i8* %p
}

; The new block lies behind the old, so it is safe to copy too much.
define weak i8* @realloc(i8* %old, WORD %n) {
entry:
  %new = call i8* @malloc(WORD %n)
  %isFirst = icmp eq i8* %old, null
  br i1 %isFirst, label %done, label %copy
copy:
  call i8* @memmove(i8* %new, i8* %old, WORD %n)
  br label %done
done:
  ret i8* %new
}

define weak void @free(i8* %p) {
  ret void
}

; Atomics of any size, for one thread.
define weak void @__atomic_load(WORD %n, i8* %p, i8* %result, i32 %order) {
  call i8* @memmove(i8* %result, i8* %p, WORD %n)
  ret void
}

define weak void @__atomic_store(WORD %n, i8* %p, i8* %value, i32 %order) {
  call i8* @memmove(i8* %p, i8* %value, WORD %n)
  ret void
}

define weak void @__atomic_exchange(WORD %n, i8* %p, i8* %value, i8* %result, i32 %order) {
  call i8* @memmove(i8* %result, i8* %p, WORD %n)
  call i8* @memmove(i8* %p, i8* %value, WORD %n)
  ret void
}

define weak zeroext i1 @__atomic_compare_exchange(WORD %n, i8* %p, i8* %expected, i8* %value, i32 %success, i32 %failure) {
  %difference = call i32 @irsift.compareBytes(i8* %p, i8* %expected, WORD %n, i32 -1)
  %same = icmp eq i32 %difference, 0
  %to = select i1 %same, i8* %p, i8* %expected
  %from = select i1 %same, i8* %value, i8* %p
  call i8* @memmove(i8* %to, i8* %from, WORD %n)
  ret i1 %same
}

define weak void @__sync_synchronize() {
  ret void
}
