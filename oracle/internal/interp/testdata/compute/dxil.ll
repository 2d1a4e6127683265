; source.ll as DXIL: @main in the style of shader model 6.0, and @bound in that of 6.6.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }

define void @main() {
  %in = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 1, i1 false)
  %out = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 2, i1 false)
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %pair = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %in, i32 %id, i32 0)
  %a = extractvalue %dx.types.ResRet.i32 %pair, 0
  %b = extractvalue %dx.types.ResRet.i32 %pair, 1
  %sum = add i32 %a, %b
  %at = shl i32 %id, 3
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %out, i32 %at, i32 undef, i32 %sum, i32 %id, i32 undef, i32 undef, i8 3)
  ret void
}

define void @bound() {
  %t1 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 1, i32 1, i32 0, i8 0 }, i32 1, i1 false)
  %in = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t1, %dx.types.ResourceProperties { i32 12, i32 8 })
  %u2 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 1, i32 2, i32 0, i8 1 }, i32 2, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %u2, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %x = call i32 @dx.op.threadIdInGroup.i32(i32 95, i32 0)
  %y = call i32 @dx.op.threadIdInGroup.i32(i32 95, i32 1)
  %group = call i32 @dx.op.groupId.i32(i32 94, i32 0)
  %flat = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %pair = call %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32 139, %dx.types.Handle %in, i32 %x, i32 %y, i8 3, i32 4)
  %a = extractvalue %dx.types.ResRet.i32 %pair, 0
  %b = extractvalue %dx.types.ResRet.i32 %pair, 1
  %sum = add i32 %b, %a
  %number = add i32 %flat, %group
  %at = mul i32 %x, 8
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %out, i32 %at, i32 undef, i32 %sum, i32 %number, i32 undef, i32 undef, i8 3, i32 4)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare i32 @dx.op.threadId.i32(i32, i32)
declare i32 @dx.op.threadIdInGroup.i32(i32, i32)
declare i32 @dx.op.groupId.i32(i32, i32)
declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32)
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)
declare %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32, %dx.types.Handle, i32, i32, i8, i32)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
declare void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8, i32)

!dx.resources = !{!0}
!0 = !{!1, !2, null, null}
!1 = !{!3}
!2 = !{!4}
!3 = !{i32 0, i32* undef, !"", i32 0, i32 1, i32 1, i32 12, i32 0, !5}
!4 = !{i32 0, i32* undef, !"", i32 0, i32 1, i32 2, i32 11, i1 false, i1 false, i1 false, null}
!5 = !{i32 1, i32 8}
