; A valid compute shader, which the tests edit. u0 is raw, and t3 is structured.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%pair = type { i32, i32 }

define void @main() {
entry:
  %array = alloca [3 x i32]
  %raw = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %table = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 3, i1 false)
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %loaded = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %table, i32 %id, i32 4)
  %x = extractvalue %dx.types.ResRet.i32 %loaded, 0
  %c = icmp eq i32 %x, 0
  ; code
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %raw, i32 0, i32 undef, i32 %x, i32 undef, i32 undef, i32 undef, i8 1)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.threadId.i32(i32, i32)
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
; symbols

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.resources = !{!2}
!dx.entryPoints = !{!8}

!0 = !{i32 1, i32 2}
!1 = !{!"cs", i32 6, i32 2}
!2 = !{!3, !4, null, null}
!3 = !{!5}
!4 = !{!6}
!5 = !{i32 0, %pair* undef, !"", i32 0, i32 3, i32 1, i32 12, i32 0, !7}
!6 = !{i32 0, %pair* undef, !"", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!7 = !{i32 1, i32 8}
!8 = !{void ()* @main, !"main", null, !2, !9}
!9 = !{i32 0, i64 16, i32 4, !10}
!10 = !{i32 8, i32 1, i32 1}
