; Arithmetic for machines that lack it, written once for all types.
;
; Every operand travels as an i256. A float's format is two numbers: %p bits of fraction and %w of
; exponent. A float is unpacked to an integer times a power of two, computed on exactly or with a
; sticky last bit, and rounded once as it is packed. Infinity and NaN are 1 with a huge exponent,
; 2^20 and 2^26, which most operations carry along by themselves.
;
; Nothing here multiplies, divides or shifts a wide integer by a variable, as those call these.
; Each paragraph is one routine.

define weak i256 @irsift.shl(i256 %x, i32 %n) {
entry:
  br label %loop
loop:
  %v = phi i256 [ %x, %entry ], [ %v16, %far ], [ %v1, %near ]
  %left = phi i32 [ %n, %entry ], [ %left16, %far ], [ %left1, %near ]
  %isFar = icmp sge i32 %left, 16
  br i1 %isFar, label %far, label %test
far:
  %v16 = shl i256 %v, 16
  %left16 = sub i32 %left, 16
  br label %loop
test:
  %more = icmp sgt i32 %left, 0
  br i1 %more, label %near, label %done
near:
  %v1 = add i256 %v, %v
  %left1 = sub i32 %left, 1
  br label %loop
done:
  ret i256 %v
}

; The last bit of the result is set if any that was shifted out is.
define weak i256 @irsift.sticky(i256 %x, i32 %n) {
entry:
  %isAll = icmp sgt i32 %n, 256
  %count = select i1 %isAll, i32 256, i32 %n
  br label %loop
loop:
  %v = phi i256 [ %x, %entry ], [ %v16, %far ], [ %v1, %near ]
  %lost = phi i32 [ 0, %entry ], [ %lost16, %far ], [ %lost1, %near ]
  %left = phi i32 [ %count, %entry ], [ %left16, %far ], [ %left1, %near ]
  %low = trunc i256 %v to i32
  %isFar = icmp sge i32 %left, 16
  br i1 %isFar, label %far, label %test
far:
  %low16 = and i32 %low, 65535
  %lost16 = or i32 %lost, %low16
  %v16 = lshr i256 %v, 16
  %left16 = sub i32 %left, 16
  br label %loop
test:
  %more = icmp sgt i32 %left, 0
  br i1 %more, label %near, label %done
near:
  %low1 = and i32 %low, 1
  %lost1 = or i32 %lost, %low1
  %v1 = lshr i256 %v, 1
  %left1 = sub i32 %left, 1
  br label %loop
done:
  %any = icmp ne i32 %lost, 0
  %bit = zext i1 %any to i256
  %r = or i256 %v, %bit
  ret i256 %r
}

define weak i256 @irsift.lshr(i256 %x, i32 %n) {
  %twice = add i256 %x, %x
  %v = call i256 @irsift.sticky(i256 %twice, i32 %n)
  %r = lshr i256 %v, 1
  ret i256 %r
}

define weak i256 @irsift.ashr(i256 %x, i32 %n) {
  %sign = ashr i256 %x, 255
  %positive = xor i256 %x, %sign
  %v = call i256 @irsift.lshr(i256 %positive, i32 %n)
  %r = xor i256 %v, %sign
  ret i256 %r
}

; The number of bits up to the highest that is set.
define weak i32 @irsift.width(i256 %x) {
entry:
  br label %loop
loop:
  %v = phi i256 [ %x, %entry ], [ %v16, %loop ]
  %n = phi i32 [ 0, %entry ], [ %n16, %loop ]
  %v16 = lshr i256 %v, 16
  %n16 = add i32 %n, 16
  %isWide = icmp ne i256 %v16, 0
  br i1 %isWide, label %loop, label %last
last:
  %top = trunc i256 %v to i32
  br label %bits
bits:
  %rest = phi i32 [ %top, %last ], [ %rest1, %bits ]
  %r = phi i32 [ %n, %last ], [ %r1, %bits ]
  %rest1 = lshr i32 %rest, 1
  %r1 = add i32 %r, 1
  %more = icmp ne i32 %rest, 0
  br i1 %more, label %bits, label %done
done:
  ret i32 %r
}

define weak i256 @irsift.negateIf(i256 %x, i1 %c) {
  %mask = sext i1 %c to i256
  %flipped = xor i256 %x, %mask
  %r = sub i256 %flipped, %mask
  ret i256 %r
}

; %b must not be negative.
define weak i256 @irsift.mul(i256 %a, i256 %b) {
entry:
  br label %loop
loop:
  %r = phi i256 [ 0, %entry ], [ %r1, %loop ]
  %x = phi i256 [ %a, %entry ], [ %x1, %loop ]
  %y = phi i256 [ %b, %entry ], [ %y1, %loop ]
  %isOdd = trunc i256 %y to i1
  %mask = sext i1 %isOdd to i256
  %term = and i256 %x, %mask
  %r1 = add i256 %r, %term
  %x1 = add i256 %x, %x
  %y1 = lshr i256 %y, 1
  %more = icmp ne i256 %y1, 0
  br i1 %more, label %loop, label %done
done:
  ret i256 %r1
}

; The quotient and the remainder, of numbers that are not negative.
define weak { i256, i256 } @irsift.divide(i256 %a, i256 %b) {
entry:
  %wa = call i32 @irsift.width(i256 %a)
  %wb = call i32 @irsift.width(i256 %b)
  %gap = sub i32 %wa, %wb
  %top = call i256 @irsift.shl(i256 %b, i32 %gap)
  br label %loop
loop:
  %q = phi i256 [ 0, %entry ], [ %q1, %next ]
  %r = phi i256 [ %a, %entry ], [ %r1, %next ]
  %d = phi i256 [ %top, %entry ], [ %d1, %next ]
  %left = phi i32 [ %gap, %entry ], [ %left1, %next ]
  %twice = add i256 %q, %q
  %less = sub i256 %r, %d
  %fits = icmp sge i256 %less, 0
  br i1 %fits, label %take, label %next
take:
  %odd = or i256 %twice, 1
  br label %next
next:
  %q1 = phi i256 [ %twice, %loop ], [ %odd, %take ]
  %r1 = phi i256 [ %r, %loop ], [ %less, %take ]
  %d1 = lshr i256 %d, 1
  %left1 = sub i32 %left, 1
  %more = icmp sgt i32 %left, 0
  br i1 %more, label %loop, label %done
done:
  %first = insertvalue { i256, i256 } zeroinitializer, i256 %q1, 0
  %both = insertvalue { i256, i256 } %first, i256 %r1, 1
  ret { i256, i256 } %both
}

define weak i256 @irsift.div(i256 %a, i256 %b) {
  %sa = icmp slt i256 %a, 0
  %sb = icmp slt i256 %b, 0
  %x = call i256 @irsift.negateIf(i256 %a, i1 %sa)
  %y = call i256 @irsift.negateIf(i256 %b, i1 %sb)
  %both = call { i256, i256 } @irsift.divide(i256 %x, i256 %y)
  %q = extractvalue { i256, i256 } %both, 0
  %s = xor i1 %sa, %sb
  %r = call i256 @irsift.negateIf(i256 %q, i1 %s)
  ret i256 %r
}

define weak i256 @irsift.rem(i256 %a, i256 %b) {
  %sa = icmp slt i256 %a, 0
  %sb = icmp slt i256 %b, 0
  %x = call i256 @irsift.negateIf(i256 %a, i1 %sa)
  %y = call i256 @irsift.negateIf(i256 %b, i1 %sb)
  %both = call { i256, i256 } @irsift.divide(i256 %x, i256 %y)
  %rest = extractvalue { i256, i256 } %both, 1
  %r = call i256 @irsift.negateIf(i256 %rest, i1 %sa)
  ret i256 %r
}

define weak i32 @irsift.clamp(i32 %x, i32 %least, i32 %most) {
  %isLow = icmp slt i32 %x, %least
  %raised = select i1 %isLow, i32 %least, i32 %x
  %isHigh = icmp sgt i32 %raised, %most
  %r = select i1 %isHigh, i32 %most, i32 %raised
  ret i32 %r
}

; The exponent of a subnormal's last bit.
define weak i32 @irsift.leastExponent(i32 %p, i32 %w) {
  %range = shl i32 1, %w
  %half = lshr i32 %range, 1
  %least = sub i32 2, %half
  %r = sub i32 %least, %p
  ret i32 %r
}

; The result is the significand, the exponent and the sign.
define weak { i256, i32, i1 } @irsift.unpack(i256 %x, i32 %p, i32 %w) {
entry:
  %upper = call i256 @irsift.lshr(i256 %x, i32 %p)
  %above = call i256 @irsift.shl(i256 %upper, i32 %p)
  %fraction = xor i256 %x, %above
  %fields = trunc i256 %upper to i32
  %range = shl i32 1, %w
  %ones = sub i32 %range, 1
  %field = and i32 %fields, %ones
  %sign = icmp uge i32 %fields, %range
  %least = call i32 @irsift.leastExponent(i32 %p, i32 %w)
  %isSpecial = icmp eq i32 %field, %ones
  br i1 %isSpecial, label %special, label %finite
special:
  %isInfinite = icmp eq i256 %fraction, 0
  %huge = select i1 %isInfinite, i32 1048576, i32 67108864
  br label %done
finite:
  %isSubnormal = icmp eq i32 %field, 0
  br i1 %isSubnormal, label %done, label %normal
normal:
  %one = call i256 @irsift.shl(i256 1, i32 %p)
  %whole = or i256 %fraction, %one
  %steps = sub i32 %field, 1
  %exponent = add i32 %least, %steps
  br label %done
done:
  %m = phi i256 [ 1, %special ], [ %fraction, %finite ], [ %whole, %normal ]
  %e = phi i32 [ %huge, %special ], [ %least, %finite ], [ %exponent, %normal ]
  %r0 = insertvalue { i256, i32, i1 } zeroinitializer, i256 %m, 0
  %r1 = insertvalue { i256, i32, i1 } %r0, i32 %e, 1
  %r2 = insertvalue { i256, i32, i1 } %r1, i1 %sign, 2
  ret { i256, i32, i1 } %r2
}

; %m divided by 2^%k. %way is the quarters to add before cutting off, or 1 for ties to even.
define weak i256 @irsift.round(i256 %m, i32 %k, i32 %way) {
entry:
  %isExact = icmp sle i32 %k, 0
  br i1 %isExact, label %exact, label %inexact
exact:
  %n = sub i32 0, %k
  %bounded = call i32 @irsift.clamp(i32 %n, i32 0, i32 256)
  %larger = call i256 @irsift.shl(i256 %m, i32 %bounded)
  ret i256 %larger
inexact:
  %room = shl i256 %m, 2
  %quarters = call i256 @irsift.sticky(i256 %room, i32 %k)
  %low = trunc i256 %quarters to i32
  %units = lshr i32 %low, 2
  %toEven = icmp eq i32 %way, 1
  %mask = zext i1 %toEven to i32
  %odd = and i32 %units, %mask
  %bias = add i32 %way, %odd
  %wide = zext i32 %bias to i256
  %sum = add i256 %quarters, %wide
  %r = lshr i256 %sum, 2
  ret i256 %r
}

; Zero with the exponent of infinity is a NaN too.
define weak i256 @irsift.pack(i256 %m, i32 %e, i1 %s, i32 %p, i32 %w) {
entry:
  %range = shl i32 1, %w
  %ones = sub i32 %range, 1
  %wideOnes = zext i32 %ones to i256
  %infinity = call i256 @irsift.shl(i256 %wideOnes, i32 %p)
  %isZero = icmp eq i256 %m, 0
  %most = select i1 %isZero, i32 262144, i32 8388608
  %bounded = call i32 @irsift.clamp(i32 %e, i32 -8388608, i32 %most)
  %isNaN = icmp ne i32 %bounded, %e
  br i1 %isNaN, label %nan, label %number
nan:
  %below = lshr i256 %infinity, 1
  %quiet = or i256 %infinity, %below
  ret i256 %quiet
number:
  br i1 %isZero, label %sign, label %round
round:
  %width = call i32 @irsift.width(i256 %m)
  %top = add i32 %e, %width
  %precision = add i32 %p, 1
  %wanted = sub i32 %top, %precision
  %least = call i32 @irsift.leastExponent(i32 %p, i32 %w)
  %last = call i32 @irsift.clamp(i32 %wanted, i32 %least, i32 16777216)
  %k = sub i32 %last, %e
  %rounded = call i256 @irsift.round(i256 %m, i32 %k, i32 1)
  %steps = sub i32 %last, %least
  %wideSteps = zext i32 %steps to i256
  %field = call i256 @irsift.shl(i256 %wideSteps, i32 %p)
  %bits = add i256 %field, %rounded
  %isFinite = icmp ult i256 %bits, %infinity
  br i1 %isFinite, label %sign, label %overflow
overflow:
  br label %sign
sign:
  %magnitude = phi i256 [ 0, %number ], [ %bits, %round ], [ %infinity, %overflow ]
  %place = add i32 %p, %w
  %bit = zext i1 %s to i256
  %minus = call i256 @irsift.shl(i256 %bit, i32 %place)
  %r = or i256 %magnitude, %minus
  ret i256 %r
}

; The exponent that a number has once its significand fills 252 bits. Zero's is below all others.
define weak i32 @irsift.normalExponent(i256 %m, i32 %e) {
  %width = call i32 @irsift.width(i256 %m)
  %top = add i32 %e, %width
  %normal = sub i32 %top, 252
  %isZero = icmp eq i32 %width, 0
  %r = select i1 %isZero, i32 -100000, i32 %normal
  ret i32 %r
}

; A signed significand for another exponent.
define weak i256 @irsift.align(i256 %m, i32 %e, i1 %s, i32 %wanted) {
  %down = sub i32 %wanted, %e
  %lower = call i256 @irsift.sticky(i256 %m, i32 %down)
  %up = sub i32 %e, %wanted
  %bounded = call i32 @irsift.clamp(i32 %up, i32 0, i32 256)
  %moved = call i256 @irsift.shl(i256 %lower, i32 %bounded)
  %r = call i256 @irsift.negateIf(i256 %moved, i1 %s)
  ret i256 %r
}

; Adds the float %b to an unpacked number.
define weak i256 @irsift.sum(i256 %ma, i32 %ea, i1 %sa, i256 %b, i32 %p, i32 %w) {
  %y = call { i256, i32, i1 } @irsift.unpack(i256 %b, i32 %p, i32 %w)
  %mb = extractvalue { i256, i32, i1 } %y, 0
  %eb = extractvalue { i256, i32, i1 } %y, 1
  %sb = extractvalue { i256, i32, i1 } %y, 2
  %na = call i32 @irsift.normalExponent(i256 %ma, i32 %ea)
  %nb = call i32 @irsift.normalExponent(i256 %mb, i32 %eb)
  %common = call i32 @irsift.clamp(i32 %na, i32 %nb, i32 1073741824)
  %ta = call i256 @irsift.align(i256 %ma, i32 %ea, i1 %sa, i32 %common)
  %tb = call i256 @irsift.align(i256 %mb, i32 %eb, i1 %sb, i32 %common)
  %total = add i256 %ta, %tb
  %isNegative = icmp slt i256 %total, 0
  %m = call i256 @irsift.negateIf(i256 %total, i1 %isNegative)
  %bothNegative = and i1 %sa, %sb
  %s = or i1 %isNegative, %bothNegative
  %hugeA = icmp sgt i32 %ea, 262144
  %hugeB = icmp sgt i32 %eb, 262144
  %opposed = xor i1 %sa, %sb
  %cancels = and i1 %hugeB, %opposed
  %isZero = icmp eq i256 %ma, 0
  %lost = or i1 %cancels, %isZero
  %isNaN = and i1 %hugeA, %lost
  %e = select i1 %isNaN, i32 67108864, i32 %common
  %r = call i256 @irsift.pack(i256 %m, i32 %e, i1 %s, i32 %p, i32 %w)
  ret i256 %r
}

define weak i256 @irsift.fadd(i256 %a, i256 %b, i32 %p, i32 %w) {
  %x = call { i256, i32, i1 } @irsift.unpack(i256 %a, i32 %p, i32 %w)
  %m = extractvalue { i256, i32, i1 } %x, 0
  %e = extractvalue { i256, i32, i1 } %x, 1
  %s = extractvalue { i256, i32, i1 } %x, 2
  %r = call i256 @irsift.sum(i256 %m, i32 %e, i1 %s, i256 %b, i32 %p, i32 %w)
  ret i256 %r
}

define weak i256 @irsift.fsub(i256 %a, i256 %b, i32 %p, i32 %w) {
  %place = add i32 %p, %w
  %minus = call i256 @irsift.shl(i256 1, i32 %place)
  %negated = xor i256 %b, %minus
  %r = call i256 @irsift.fadd(i256 %a, i256 %negated, i32 %p, i32 %w)
  ret i256 %r
}

define weak { i256, i32, i1 } @irsift.product(i256 %a, i256 %b, i32 %p, i32 %w) {
  %x = call { i256, i32, i1 } @irsift.unpack(i256 %a, i32 %p, i32 %w)
  %ma = extractvalue { i256, i32, i1 } %x, 0
  %ea = extractvalue { i256, i32, i1 } %x, 1
  %sa = extractvalue { i256, i32, i1 } %x, 2
  %y = call { i256, i32, i1 } @irsift.unpack(i256 %b, i32 %p, i32 %w)
  %mb = extractvalue { i256, i32, i1 } %y, 0
  %eb = extractvalue { i256, i32, i1 } %y, 1
  %sb = extractvalue { i256, i32, i1 } %y, 2
  %m = call i256 @irsift.mul(i256 %ma, i256 %mb)
  %e = add i32 %ea, %eb
  %s = xor i1 %sa, %sb
  %r0 = insertvalue { i256, i32, i1 } zeroinitializer, i256 %m, 0
  %r1 = insertvalue { i256, i32, i1 } %r0, i32 %e, 1
  %r2 = insertvalue { i256, i32, i1 } %r1, i1 %s, 2
  ret { i256, i32, i1 } %r2
}

define weak i256 @irsift.fmul(i256 %a, i256 %b, i32 %p, i32 %w) {
  %x = call { i256, i32, i1 } @irsift.product(i256 %a, i256 %b, i32 %p, i32 %w)
  %m = extractvalue { i256, i32, i1 } %x, 0
  %e = extractvalue { i256, i32, i1 } %x, 1
  %s = extractvalue { i256, i32, i1 } %x, 2
  %r = call i256 @irsift.pack(i256 %m, i32 %e, i1 %s, i32 %p, i32 %w)
  ret i256 %r
}

define weak i256 @irsift.fma(i256 %a, i256 %b, i256 %c, i32 %p, i32 %w) {
  %x = call { i256, i32, i1 } @irsift.product(i256 %a, i256 %b, i32 %p, i32 %w)
  %m = extractvalue { i256, i32, i1 } %x, 0
  %e = extractvalue { i256, i32, i1 } %x, 1
  %s = extractvalue { i256, i32, i1 } %x, 2
  %r = call i256 @irsift.sum(i256 %m, i32 %e, i1 %s, i256 %c, i32 %p, i32 %w)
  ret i256 %r
}

define weak i256 @irsift.fdiv(i256 %a, i256 %b, i32 %p, i32 %w) {
entry:
  %x = call { i256, i32, i1 } @irsift.unpack(i256 %a, i32 %p, i32 %w)
  %ma = extractvalue { i256, i32, i1 } %x, 0
  %ea = extractvalue { i256, i32, i1 } %x, 1
  %sa = extractvalue { i256, i32, i1 } %x, 2
  %y = call { i256, i32, i1 } @irsift.unpack(i256 %b, i32 %p, i32 %w)
  %mb = extractvalue { i256, i32, i1 } %y, 0
  %eb = extractvalue { i256, i32, i1 } %y, 1
  %sb = extractvalue { i256, i32, i1 } %y, 2
  %s = xor i1 %sa, %sb
  %byZero = icmp eq i256 %mb, 0
  br i1 %byZero, label %infinite, label %divide
infinite:
  %huge = add i32 %ea, 1048576
  %infinity = call i256 @irsift.pack(i256 %ma, i32 %huge, i1 %s, i32 %p, i32 %w)
  ret i256 %infinity
divide:
  %wa = call i32 @irsift.width(i256 %ma)
  %wb = call i32 @irsift.width(i256 %mb)
  %gap = sub i32 %wb, %wa
  %digits = add i32 %p, 4
  %k = add i32 %digits, %gap
  %dividend = call i256 @irsift.shl(i256 %ma, i32 %k)
  %both = call { i256, i256 } @irsift.divide(i256 %dividend, i256 %mb)
  %q = extractvalue { i256, i256 } %both, 0
  %rest = extractvalue { i256, i256 } %both, 1
  %isInexact = icmp ne i256 %rest, 0
  %sticky = zext i1 %isInexact to i256
  %m = or i256 %q, %sticky
  %difference = sub i32 %ea, %eb
  %finite = sub i32 %difference, %k
  %hugeA = icmp sgt i32 %ea, 262144
  %hugeB = icmp sgt i32 %eb, 262144
  %isNaN = and i1 %hugeA, %hugeB
  %e = select i1 %isNaN, i32 67108864, i32 %finite
  %r = call i256 @irsift.pack(i256 %m, i32 %e, i1 %s, i32 %p, i32 %w)
  ret i256 %r
}

define weak i256 @irsift.frem(i256 %a, i256 %b, i32 %p, i32 %w) {
entry:
  %x = call { i256, i32, i1 } @irsift.unpack(i256 %a, i32 %p, i32 %w)
  %ma = extractvalue { i256, i32, i1 } %x, 0
  %ea = extractvalue { i256, i32, i1 } %x, 1
  %s = extractvalue { i256, i32, i1 } %x, 2
  %y = call { i256, i32, i1 } @irsift.unpack(i256 %b, i32 %p, i32 %w)
  %mb = extractvalue { i256, i32, i1 } %y, 0
  %eb = extractvalue { i256, i32, i1 } %y, 1
  %hugeA = icmp sgt i32 %ea, 262144
  %nanB = icmp sgt i32 %eb, 8388608
  %byZero = icmp eq i256 %mb, 0
  %badB = or i1 %nanB, %byZero
  %isNaN = or i1 %hugeA, %badB
  br i1 %isNaN, label %pack, label %start
start:
  %gap = sub i32 %ea, %eb
  %lead = sub i32 %eb, %ea
  %up = call i32 @irsift.clamp(i32 %lead, i32 0, i32 128)
  %modulus = call i256 @irsift.shl(i256 %mb, i32 %up)
  %lower = call i32 @irsift.clamp(i32 %ea, i32 -100000, i32 %eb)
  br label %loop
loop:
  %rest = phi i256 [ %ma, %start ], [ %rest1, %loop ]
  %left = phi i32 [ %gap, %start ], [ %left1, %loop ]
  %step = call i32 @irsift.clamp(i32 %left, i32 0, i32 128)
  %scaled = call i256 @irsift.shl(i256 %rest, i32 %step)
  %both = call { i256, i256 } @irsift.divide(i256 %scaled, i256 %modulus)
  %rest1 = extractvalue { i256, i256 } %both, 1
  %left1 = sub i32 %left, %step
  %more = icmp sgt i32 %left1, 0
  br i1 %more, label %loop, label %pack
pack:
  %m = phi i256 [ 1, %entry ], [ %rest1, %loop ]
  %e = phi i32 [ 67108864, %entry ], [ %lower, %loop ]
  %r = call i256 @irsift.pack(i256 %m, i32 %e, i1 %s, i32 %p, i32 %w)
  ret i256 %r
}

; The root is found a bit at a time, of a significand that is lengthened to twice the precision.
define weak i256 @irsift.sqrt(i256 %a, i32 %p, i32 %w) {
entry:
  %x = call { i256, i32, i1 } @irsift.unpack(i256 %a, i32 %p, i32 %w)
  %ma = extractvalue { i256, i32, i1 } %x, 0
  %ea = extractvalue { i256, i32, i1 } %x, 1
  %s = extractvalue { i256, i32, i1 } %x, 2
  %width = call i32 @irsift.width(i256 %ma)
  %digits = add i32 %p, 4
  %length = shl i32 %digits, 1
  %room = sub i32 %length, %width
  %lowered = sub i32 %ea, %room
  %even = and i32 %lowered, -2
  %k = sub i32 %ea, %even
  %square = call i256 @irsift.shl(i256 %ma, i32 %k)
  %first = call i256 @irsift.shl(i256 1, i32 %length)
  br label %loop
loop:
  %rest = phi i256 [ %square, %entry ], [ %rest1, %next ]
  %root = phi i256 [ 0, %entry ], [ %root1, %next ]
  %bit = phi i256 [ %first, %entry ], [ %bit1, %next ]
  %trial = or i256 %root, %bit
  %less = sub i256 %rest, %trial
  %halved = lshr i256 %root, 1
  %fits = icmp sge i256 %less, 0
  br i1 %fits, label %take, label %next
take:
  %raised = or i256 %halved, %bit
  br label %next
next:
  %rest1 = phi i256 [ %rest, %loop ], [ %less, %take ]
  %root1 = phi i256 [ %halved, %loop ], [ %raised, %take ]
  %bit1 = lshr i256 %bit, 2
  %more = icmp ne i256 %bit1, 0
  br i1 %more, label %loop, label %done
done:
  %isInexact = icmp ne i256 %rest1, 0
  %sticky = zext i1 %isInexact to i256
  %m = or i256 %root1, %sticky
  %half = ashr i32 %even, 1
  %isNonzero = icmp ne i32 %width, 0
  %isNaN = and i1 %s, %isNonzero
  %e = select i1 %isNaN, i32 67108864, i32 %half
  %r = call i256 @irsift.pack(i256 %m, i32 %e, i1 %s, i32 %p, i32 %w)
  ret i256 %r
}

; Rounds to a whole float, one way if it is positive and another if not; see irsift.round.
define weak i256 @irsift.whole(i256 %a, i32 %p, i32 %w, i32 %ifPositive, i32 %ifNegative) {
  %x = call { i256, i32, i1 } @irsift.unpack(i256 %a, i32 %p, i32 %w)
  %ma = extractvalue { i256, i32, i1 } %x, 0
  %ea = extractvalue { i256, i32, i1 } %x, 1
  %s = extractvalue { i256, i32, i1 } %x, 2
  %way = select i1 %s, i32 %ifNegative, i32 %ifPositive
  %e = call i32 @irsift.clamp(i32 %ea, i32 0, i32 1073741824)
  %k = sub i32 %e, %ea
  %m = call i256 @irsift.round(i256 %ma, i32 %k, i32 %way)
  %r = call i256 @irsift.pack(i256 %m, i32 %e, i1 %s, i32 %p, i32 %w)
  ret i256 %r
}

define weak i256 @irsift.toInt(i256 %a, i32 %p, i32 %w, i32 %way) {
  %x = call { i256, i32, i1 } @irsift.unpack(i256 %a, i32 %p, i32 %w)
  %m = extractvalue { i256, i32, i1 } %x, 0
  %e = extractvalue { i256, i32, i1 } %x, 1
  %s = extractvalue { i256, i32, i1 } %x, 2
  %k = sub i32 0, %e
  %magnitude = call i256 @irsift.round(i256 %m, i32 %k, i32 %way)
  %r = call i256 @irsift.negateIf(i256 %magnitude, i1 %s)
  ret i256 %r
}

define weak i256 @irsift.fromInt(i256 %a, i32 %p, i32 %w) {
  %s = icmp slt i256 %a, 0
  %m = call i256 @irsift.negateIf(i256 %a, i1 %s)
  %r = call i256 @irsift.pack(i256 %m, i32 0, i1 %s, i32 %p, i32 %w)
  ret i256 %r
}

; Multiplies by 2^%n, and converts to another format.
define weak i256 @irsift.scale(i256 %a, i256 %n, i32 %p, i32 %w, i32 %toP, i32 %toW) {
  %x = call { i256, i32, i1 } @irsift.unpack(i256 %a, i32 %p, i32 %w)
  %m = extractvalue { i256, i32, i1 } %x, 0
  %ea = extractvalue { i256, i32, i1 } %x, 1
  %s = extractvalue { i256, i32, i1 } %x, 2
  %narrow = trunc i256 %n to i32
  %by = call i32 @irsift.clamp(i32 %narrow, i32 -65536, i32 65536)
  %e = add i32 %ea, %by
  %r = call i256 @irsift.pack(i256 %m, i32 %e, i1 %s, i32 %toP, i32 %toW)
  ret i256 %r
}

define weak i256 @irsift.convert(i256 %a, i32 %p, i32 %w, i32 %toP, i32 %toW) {
  %r = call i256 @irsift.scale(i256 %a, i256 0, i32 %p, i32 %w, i32 %toP, i32 %toW)
  ret i256 %r
}

define weak i256 @irsift.frexp(i256 %a, i32* %exponent, i32 %p, i32 %w) {
  %x = call { i256, i32, i1 } @irsift.unpack(i256 %a, i32 %p, i32 %w)
  %m = extractvalue { i256, i32, i1 } %x, 0
  %ea = extractvalue { i256, i32, i1 } %x, 1
  %s = extractvalue { i256, i32, i1 } %x, 2
  %width = call i32 @irsift.width(i256 %m)
  %top = add i32 %ea, %width
  %isZero = icmp eq i32 %width, 0
  %isHuge = icmp sgt i32 %ea, 262144
  %stays = or i1 %isZero, %isHuge
  %taken = select i1 %stays, i32 0, i32 %top
  store i32 %taken, i32* %exponent
  %e = sub i32 %ea, %taken
  %r = call i256 @irsift.pack(i256 %m, i32 %e, i1 %s, i32 %p, i32 %w)
  ret i256 %r
}

; Floats are ordered as their ranks are, which is their magnitude with their sign. A NaN has the least i256.
define weak i256 @irsift.rank(i256 %a, i32 %p, i32 %w) {
entry:
  %place = add i32 %p, %w
  %minus = call i256 @irsift.shl(i256 1, i32 %place)
  %one = call i256 @irsift.shl(i256 1, i32 %p)
  %infinity = sub i256 %minus, %one
  %sign = and i256 %a, %minus
  %magnitude = xor i256 %a, %sign
  %isNaN = icmp ugt i256 %magnitude, %infinity
  br i1 %isNaN, label %nan, label %number
nan:
  %least = shl i256 1, 255
  ret i256 %least
number:
  %s = icmp ne i256 %sign, 0
  %r = call i256 @irsift.negateIf(i256 %magnitude, i1 %s)
  ret i256 %r
}

; Gives one of four answers.
define weak i256 @irsift.compare(i256 %a, i256 %b, i32 %p, i32 %w, i32 %less, i32 %equal, i32 %greater, i32 %unordered) {
  %x = call i256 @irsift.rank(i256 %a, i32 %p, i32 %w)
  %y = call i256 @irsift.rank(i256 %b, i32 %p, i32 %w)
  %nan = shl i256 1, 255
  %nanA = icmp eq i256 %x, %nan
  %nanB = icmp eq i256 %y, %nan
  %isUnordered = or i1 %nanA, %nanB
  %isLess = icmp slt i256 %x, %y
  %isEqual = icmp eq i256 %x, %y
  %unequal = select i1 %isLess, i32 %less, i32 %greater
  %ordered = select i1 %isEqual, i32 %equal, i32 %unequal
  %answer = select i1 %isUnordered, i32 %unordered, i32 %ordered
  %r = sext i32 %answer to i256
  ret i256 %r
}

; The greater float if %most is 1, and else the lesser. A NaN is passed over if %skips is 1, and else wins.
define weak i256 @irsift.extreme(i256 %a, i256 %b, i32 %p, i32 %w, i32 %most, i32 %skips) {
entry:
  %wideOrder = call i256 @irsift.compare(i256 %a, i256 %b, i32 %p, i32 %w, i32 0, i32 2, i32 1, i32 3)
  %order = trunc i256 %wideOrder to i32
  %wideIsNumber = call i256 @irsift.compare(i256 %a, i256 %a, i32 %p, i32 %w, i32 1, i32 1, i32 1, i32 0)
  %isNumber = trunc i256 %wideIsNumber to i32
  %isOtherNegative = icmp ult i256 %a, %b
  %ofZeros = zext i1 %isOtherNegative to i32
  %isEqual = icmp eq i32 %order, 2
  %isGreater = select i1 %isEqual, i32 %ofZeros, i32 %order
  %byOrder = icmp eq i32 %isGreater, %most
  %byNaN = icmp eq i32 %isNumber, %skips
  %isUnordered = icmp eq i32 %order, 3
  %takesFirst = select i1 %isUnordered, i1 %byNaN, i1 %byOrder
  br i1 %takesFirst, label %first, label %second
first:
  %x = call i256 @irsift.convert(i256 %a, i32 %p, i32 %w, i32 %p, i32 %w)
  ret i256 %x
second:
  %y = call i256 @irsift.convert(i256 %b, i32 %p, i32 %w, i32 %p, i32 %w)
  ret i256 %y
}

; A signed product, which notes whether it needs more than so many bits.
define weak i256 @irsift.checkedMul(i256 %a, i256 %b, i32* %overflow, i32 %bits) {
  %s = icmp slt i256 %b, 0
  %x = call i256 @irsift.negateIf(i256 %a, i1 %s)
  %y = call i256 @irsift.negateIf(i256 %b, i1 %s)
  %r = call i256 @irsift.mul(i256 %x, i256 %y)
  %sign = ashr i256 %r, 255
  %positive = xor i256 %r, %sign
  %width = call i32 @irsift.width(i256 %positive)
  %isOver = icmp uge i32 %width, %bits
  %flag = zext i1 %isOver to i32
  store i32 %flag, i32* %overflow
  ret i256 %r
}

define weak i256 @irsift.leadingZeros(i256 %a, i32 %bits) {
  %width = call i32 @irsift.width(i256 %a)
  %zeros = sub i32 %bits, %width
  %r = zext i32 %zeros to i256
  ret i256 %r
}

define weak i256 @irsift.ones(i256 %a) {
entry:
  br label %loop
loop:
  %v = phi i256 [ %a, %entry ], [ %v1, %loop ]
  %n = phi i32 [ 0, %entry ], [ %n1, %loop ]
  %below = sub i256 %v, 1
  %v1 = and i256 %v, %below
  %n1 = add i32 %n, 1
  %more = icmp ne i256 %v, 0
  br i1 %more, label %loop, label %done
done:
  %r = zext i32 %n to i256
  ret i256 %r
}
