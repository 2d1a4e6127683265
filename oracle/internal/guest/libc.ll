; The part of the C library that backends call, and that generated programs do.
; WORD is the integer that is as wide as a pointer. Each paragraph is one routine.
; None calls another by its C name, which a program may define in its own way.

define weak i8* @memmove(i8* %to, i8* %from, WORD %n) {
  %r = call i8* @irsift.memmove(i8* %to, i8* %from, WORD %n)
  ret i8* %r
}

define weak i8* @memset(i8* %to, i32 %value, WORD %n) {
  %r = call i8* @irsift.memset(i8* %to, i32 %value, WORD %n)
  ret i8* %r
}

define weak i8* @memchr(i8* %s, i32 %value, WORD %n) {
  %r = call i8* @irsift.memchr(i8* %s, i32 %value, WORD %n)
  ret i8* %r
}

define weak i8* @stpcpy(i8* %to, i8* %from) {
  %r = call i8* @irsift.stpcpy(i8* %to, i8* %from)
  ret i8* %r
}

define weak i8* @malloc(WORD %n) {
  %r = call i8* @irsift.malloc(WORD %n)
  ret i8* %r
}

define weak signext i32 @putchar(i32 %c) {
  %r = call i32 @irsift.putchar(i32 %c)
  ret i32 %r
}

define weak i8* @irsift.memmove(i8* %to, i8* %from, WORD %n) {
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
  %r = call i8* @irsift.memmove(i8* %to, i8* %from, WORD %n)
  ret i8* %r
}

define weak i8* @irsift.memset(i8* %to, i32 %value, WORD %n) {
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

define weak i8* @irsift.memchr(i8* %s, i32 %value, WORD %n) {
  %i = call WORD @irsift.find(i8* %s, i32 %value, WORD %n)
  %p = getelementptr i8, i8* %s, WORD %i
  %found = icmp ne WORD %i, %n
  %r = select i1 %found, i8* %p, i8* null
  ret i8* %r
}

define weak i8* @strchr(i8* %s, i32 %value) {
  %length = call WORD @irsift.find(i8* %s, i32 0, WORD -1)
  %n = add WORD %length, 1
  %r = call i8* @irsift.memchr(i8* %s, i32 %value, WORD %n)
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

define weak i8* @irsift.stpcpy(i8* %to, i8* %from) {
  %length = call WORD @irsift.find(i8* %from, i32 0, WORD -1)
  %n = add WORD %length, 1
  call i8* @irsift.memmove(i8* %to, i8* %from, WORD %n)
  %end = getelementptr i8, i8* %to, WORD %length
  ret i8* %end
}

define weak i8* @strcpy(i8* %to, i8* %from) {
  call i8* @irsift.stpcpy(i8* %to, i8* %from)
  ret i8* %to
}

define weak i8* @strcat(i8* %to, i8* %from) {
  %length = call WORD @irsift.find(i8* %to, i32 0, WORD -1)
  %end = getelementptr i8, i8* %to, WORD %length
  call i8* @irsift.stpcpy(i8* %end, i8* %from)
  ret i8* %to
}

define weak i8* @strncpy(i8* %to, i8* %from, WORD %n) {
  %length = call WORD @irsift.find(i8* %from, i32 0, WORD %n)
  call i8* @irsift.memset(i8* %to, i32 0, WORD %n)
  call i8* @irsift.memmove(i8* %to, i8* %from, WORD %length)
  ret i8* %to
}

; Memory is never reused. Once it is used up the process ends, and the harness starts another.
@irsift.heap = internal global [16777216 x i8] zeroinitializer, align 16
@irsift.used = internal global WORD 0
define weak i8* @irsift.malloc(WORD %n) {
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
  call void @irsift.giveUp()
  unreachable
}

define weak void @irsift.giveUp() {
  call void @irsift.exit(WORD GIVESUP)
  unreachable
}

define weak i8* @calloc(WORD %count, WORD %size) {
  %n = mul WORD %count, %size
  %p = call i8* @irsift.malloc(WORD %n)
  ret i8* %p
}

; The new block lies behind the old, so it is safe to copy too much.
define weak i8* @realloc(i8* %old, WORD %n) {
entry:
  %new = call i8* @irsift.malloc(WORD %n)
  %isFirst = icmp eq i8* %old, null
  br i1 %isFirst, label %done, label %copy
copy:
  call i8* @irsift.memmove(i8* %new, i8* %old, WORD %n)
  br label %done
done:
  ret i8* %new
}

define weak void @free(i8* %p) {
  ret void
}

; Atomics of any size, for one thread.
define weak void @__atomic_load(WORD %n, i8* %p, i8* %result, i32 %order) {
  call i8* @irsift.memmove(i8* %result, i8* %p, WORD %n)
  ret void
}

define weak void @__atomic_store(WORD %n, i8* %p, i8* %value, i32 %order) {
  call i8* @irsift.memmove(i8* %p, i8* %value, WORD %n)
  ret void
}

define weak void @__atomic_exchange(WORD %n, i8* %p, i8* %value, i8* %result, i32 %order) {
  call i8* @irsift.memmove(i8* %result, i8* %p, WORD %n)
  call i8* @irsift.memmove(i8* %p, i8* %value, WORD %n)
  ret void
}

define weak zeroext i1 @__atomic_compare_exchange(WORD %n, i8* %p, i8* %expected, i8* %value, i32 %success, i32 %failure) {
  %difference = call i32 @irsift.compareBytes(i8* %p, i8* %expected, WORD %n, i32 -1)
  %same = icmp eq i32 %difference, 0
  %to = select i1 %same, i8* %p, i8* %expected
  %from = select i1 %same, i8* %value, i8* %p
  call i8* @irsift.memmove(i8* %to, i8* %from, WORD %n)
  ret i1 %same
}

define weak void @__sync_synchronize() {
  ret void
}

define weak void @exit(i32 %status) {
  %low = trunc i32 %status to i8
  %wide = zext i8 %low to WORD
  call void @irsift.exit(WORD %wide)
  unreachable
}

define weak i32 @irsift.putchar(i32 %c) {
  %p = alloca i8
  %byte = trunc i32 %c to i8
  store i8 %byte, i8* %p
  call WORD @irsift.write(WORD 1, i8* %p, WORD 1)
  %r = zext i8 %byte to i32
  ret i32 %r
}

define weak signext i32 @puts(i8* %s) {
  %n = call WORD @irsift.find(i8* %s, i32 0, WORD -1)
  call WORD @irsift.write(WORD 1, i8* %s, WORD %n)
  %r = call i32 @irsift.putchar(i32 10)
  ret i32 %r
}

; Prints a number's digits behind a sign, if %sign is not 0. %ten is the digit for ten, and %fill
; is '0' or ' '. The result is how many characters that took.
define weak i32 @irsift.printNumber(i256 %x, i256 %base, i32 %ten, i32 %sign, i32 %width, i32 %fill) {
entry:
  %isSigned = icmp ne i32 %sign, 0
  %isZeros = icmp eq i32 %fill, 48
  %signFirst = and i1 %isSigned, %isZeros
  %narrower = sub i32 %width, 1
  br i1 %signFirst, label %signed, label %divide
signed:
  call i32 @irsift.putchar(i32 %sign)
  %unsigned = call i32 @irsift.printNumber(i256 %x, i256 %base, i32 %ten, i32 0, i32 %narrower, i32 %fill)
  %withSign = add i32 %unsigned, 1
  ret i32 %withSign
divide:
  %both = call { i256, i256 } @irsift.divide(i256 %x, i256 %base)
  %higher = extractvalue { i256, i256 } %both, 0
  %rest = extractvalue { i256, i256 } %both, 1
  %hasMore = icmp ne i256 %higher, 0
  br i1 %hasMore, label %more, label %pad
more:
  %before = call i32 @irsift.printNumber(i256 %higher, i256 %base, i32 %ten, i32 %sign, i32 %narrower, i32 %fill)
  br label %digit
pad:
  %padded = phi i32 [ 0, %divide ], [ %padded1, %space ]
  %signs = zext i1 %isSigned to i32
  %taken = add i32 %padded, %signs
  %isShort = icmp slt i32 %taken, %narrower
  br i1 %isShort, label %space, label %first
space:
  call i32 @irsift.putchar(i32 %fill)
  %padded1 = add i32 %padded, 1
  br label %pad
first:
  br i1 %isSigned, label %minus, label %digit
minus:
  call i32 @irsift.putchar(i32 %sign)
  br label %digit
digit:
  %printed = phi i32 [ %before, %more ], [ %taken, %first ], [ %taken, %minus ]
  %value = trunc i256 %rest to i32
  %isLetter = icmp uge i32 %value, 10
  %letters = sub i32 %ten, 10
  %zero = select i1 %isLetter, i32 %letters, i32 48
  %character = add i32 %zero, %value
  call i32 @irsift.putchar(i32 %character)
  %r = add i32 %printed, 1
  ret i32 %r
}

; Takes integers with a width and l or ll, characters and strings. For any other conversion the guest gives up.
define weak i32 @irsift.format(i8* %format, i8* %list) {
entry:
  br label %text
text:
  %at = phi i8* [ %format, %entry ], [ %next, %plain ], [ %after, %converted ]
  %count = phi i32 [ 0, %entry ], [ %count1, %plain ], [ %sum, %converted ]
  %c = load i8, i8* %at
  %next = getelementptr i8, i8* %at, i32 1
  switch i8 %c, label %plain [ i8 0, label %done i8 37, label %percent ]
plain:
  %wideC = zext i8 %c to i32
  call i32 @irsift.putchar(i32 %wideC)
  %count1 = add i32 %count, 1
  br label %text
percent:
  %flag = load i8, i8* %next
  %isZeros = icmp eq i8 %flag, 48
  %fill = select i1 %isZeros, i32 48, i32 32
  br label %item
item:
  %p = phi i8* [ %next, %percent ], [ %after, %digit ], [ %after, %long ]
  %width = phi i32 [ 0, %percent ], [ %wider, %digit ], [ %width, %long ]
  %longs = phi i32 [ 0, %percent ], [ %longs, %digit ], [ %longer, %long ]
  %letter = load i8, i8* %p
  %after = getelementptr i8, i8* %p, i32 1
  %value = sub i8 %letter, 48
  %isDigit = icmp ult i8 %value, 10
  br i1 %isDigit, label %digit, label %conversion
digit:
  %twice = add i32 %width, %width
  %eightTimes = shl i32 %width, 3
  %tens = add i32 %twice, %eightTimes
  %units = zext i8 %value to i32
  %wider = add i32 %tens, %units
  br label %item
conversion:
  switch i8 %letter, label %unknown [
    i8 108, label %long i8 122, label %long i8 37, label %literal i8 99, label %take i8 115, label %take
    i8 100, label %take i8 105, label %take i8 117, label %take i8 120, label %take i8 88, label %take ]
long:
  %longer = add i32 %longs, 1
  br label %item
literal:
  call i32 @irsift.putchar(i32 37)
  br label %converted
take:
  %allOnes = zext WORD -1 to i128
  %wordIsWide = icmp ugt i128 %allOnes, 4294967295
  %leastLongs = select i1 %wordIsWide, i32 1, i32 2
  %isWide = icmp uge i32 %longs, %leastLongs
  %argument = call i64 @irsift.nextArgument(i8* %list, i1 %isWide)
  %narrow = trunc i64 %argument to i32
  %hasWidth = icmp ne i32 %width, 0
  switch i8 %letter, label %number [ i8 99, label %character i8 115, label %string ]
character:
  call i32 @irsift.putchar(i32 %narrow)
  br i1 %hasWidth, label %unknown, label %converted
string:
  %s = inttoptr i64 %argument to i8*
  %length = call WORD @irsift.find(i8* %s, i32 0, WORD -1)
  call WORD @irsift.write(WORD 1, i8* %s, WORD %length)
  %wideLength = zext WORD %length to i128
  %letters = trunc i128 %wideLength to i32
  br i1 %hasWidth, label %unknown, label %converted
number:
  %isD = icmp eq i8 %letter, 100
  %isI = icmp eq i8 %letter, 105
  %isSigned = or i1 %isD, %isI
  %signedNarrow = sext i32 %narrow to i64
  %whole = select i1 %isWide, i64 %argument, i64 %signedNarrow
  %isBelow = icmp slt i64 %whole, 0
  %isNegative = and i1 %isSigned, %isBelow
  %negated = sub i64 0, %whole
  %bits = select i1 %isNegative, i64 %negated, i64 %whole
  %mask = select i1 %isWide, i64 -1, i64 4294967295
  %masked = and i64 %bits, %mask
  %magnitude = zext i64 %masked to i256
  %lower = or i8 %letter, 32
  %isHex = icmp eq i8 %lower, 120
  %base = select i1 %isHex, i256 16, i256 10
  %isUpper = icmp eq i8 %letter, 88
  %ten = select i1 %isUpper, i32 65, i32 97
  %sign = select i1 %isNegative, i32 45, i32 0
  %digits = call i32 @irsift.printNumber(i256 %magnitude, i256 %base, i32 %ten, i32 %sign, i32 %width, i32 %fill)
  br label %converted
converted:
  %printed = phi i32 [ 1, %literal ], [ 1, %character ], [ %letters, %string ], [ %digits, %number ]
  %sum = add i32 %count, %printed
  br label %text
unknown:
  call void @irsift.giveUp()
  unreachable
done:
  ret i32 %count
}
