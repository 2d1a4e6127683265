; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=sapphirerapids -passes=instcombine
; entry: f
; input: %a=0x0

declare void @ext.take.i16(ptr)

declare i8 @ext.wait.i8() #0

define <2 x i8> @f(i1 %a) {
bb:
  %i = alloca [1 x i16]
  store [1 x i16] [i16 16], ptr %i
  call void @ext.take.i16(ptr %i)
  br i1 %a, label %bb2, label %bb3

bb1:
  %j = phi <2 x i8> [ %k, %bb2 ], [ %l, %bb3 ]
  ret <2 x i8> %j

bb2:
  %k = load volatile <2 x i8>, ptr %i
  br label %bb1

bb3:
  %l = load volatile <2 x i8>, ptr %i
  %m = call i8 @ext.wait.i8()
  br label %bb1
}

attributes #0 = { memory(inaccessiblemem: readwrite) }
