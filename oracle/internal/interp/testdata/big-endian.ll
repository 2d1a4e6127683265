target datalayout = "E-p:32:32"

@table = constant [2 x i16] [i16 1, i16 2], align 4

; i32 65538
define i32 @load() { %r = load i32, ptr @table  ret i32 %r }
; i6 -7
define i6 @bitcast() { %r = bitcast <3 x i2> <i2 3, i2 2, i2 1> to i6  ret i6 %r }
; i8 1
define i8 @wide() { %p = alloca i72  store i72 18446744073709551616, ptr %p  %r = load i8, ptr %p  ret i8 %r }
; i16 2
define i16 @index_wraps() { %p = getelementptr i8, ptr @table, i64 4294967298  %r = load i16, ptr %p  ret i16 %r }
