; i8 21
define i8 @phis_swap() {
entry:
  br label %loop
loop:
  %a = phi i8 [ 1, %entry ], [ %b, %loop ]
  %b = phi i8 [ 2, %entry ], [ %a, %loop ]
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  br i1 %again, label %loop, label %exit
exit:
  %tens = mul i8 %a, 10
  %r = add i8 %tens, %b
  ret i8 %r
}

; i8 18
define i8 @bswap_across_words() {
  %swapped = call i144 @llvm.bswap.i144(i144 u0x1211100F0E0D0C0B0A090807060504030201)
  %r = trunc i144 %swapped to i8
  ret i8 %r
}

; i8 3
define i8 @bitreverse_across_words() {
  %reversed = call i70 @llvm.bitreverse.i70(i70 6)
  %high = lshr i70 %reversed, 67
  %r = trunc i70 %high to i8
  ret i8 %r
}

define void @store_and_load(ptr noalias %p, ptr %q) {
  store i64 0, ptr %p, align 1
  load i8, ptr %q
  ret void
}

; undefined behaviour: memory behind a noalias pointer
define void @noalias_overlap_past_byte_64() {
  %a = alloca [128 x i8]
  %p = getelementptr i8, ptr %a, i64 60
  %q = getelementptr i8, ptr %a, i64 67
  call void @store_and_load(ptr %p, ptr %q)
  ret void
}

; i8 1
define i8 @noalias_neighbours() {
  %a = alloca [128 x i8]
  %p = getelementptr i8, ptr %a, i64 60
  %q = getelementptr i8, ptr %a, i64 68
  call void @store_and_load(ptr %p, ptr %q)
  ret i8 1
}
