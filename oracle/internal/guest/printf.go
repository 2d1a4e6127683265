package guest

import (
	"fmt"
	"strings"
)

// printf hands its arguments to irsift.format in libc.ll, in one of two ways.

const printfByList = `declare void @llvm.va_start(i8*)
define weak signext i32 @printf(i8* %format, ...) {
  %room = alloca [4 x i64]
  %list = bitcast [4 x i64]* %room to i8*
  call void @llvm.va_start(i8* %list)
  %r = call i32 @irsift.format(i8* %format, i8* %list)
  ret i32 %r
}

define weak i64 @irsift.nextArgument(i8* %list, i1 %isWide) {
entry:
  br i1 %isWide, label %wide, label %word
wide:
  %long = va_arg i8* %list, i64
  ret i64 %long
word:
  %w = va_arg i8* %list, WORD
  %widened = zext WORD %w to i128
  %r = trunc i128 %widened to i64
  ret i64 %r
}`

// A backend with no va_arg has 64 bits, and passes further integers as it does named ones.
// The first word of the list counts those that are taken.
const printfByName = `define weak signext i32 @printf(i8* %%format%s) {
  %%words = alloca i64, i32 %d
  store i64 0, i64* %%words
%s  %%list = bitcast i64* %%words to i8*
  %%r = call i32 @irsift.format(i8* %%format, i8* %%list)
  ret i32 %%r
}

define weak i64 @irsift.nextArgument(i8* %%list, i1 %%isWide) {
entry:
  %%words = bitcast i8* %%list to i64*
  %%taken = load i64, i64* %%words
  %%i = add i64 %%taken, 1
  store i64 %%i, i64* %%words
  %%isThere = icmp ult i64 %%i, %[2]d
  br i1 %%isThere, label %%take, label %%tooMany
take:
  %%p = getelementptr i64, i64* %%words, i64 %%i
  %%r = load i64, i64* %%p
  ret i64 %%r
tooMany:
  call void @irsift.giveUp()
  unreachable
}`

func printf(t Target) string {
	if t.VAArg {
		return printfByList
	}
	const words = 16
	var params, stores strings.Builder
	for i := 1; i < words; i++ {
		fmt.Fprintf(&params, ", i64 %%a%d", i)
		fmt.Fprintf(&stores, "  %%p%d = getelementptr i64, i64* %%words, i32 %[1]d\n  store i64 %%a%[1]d, i64* %%p%[1]d\n", i)
	}
	return fmt.Sprintf(printfByName, &params, words, &stores)
}
