; irsift-case 1
; target: opt-22 -passes=structurizecfg
; entry: f
; input: %a=0x0 %b=0x0 %c=0x1 %d=0x8 %e=0x8 %f=0x1

define i16 @f(i16 %a, i16 %b, i1 %c, i16 %d, i16 %e, i1 %f) {
bb:
  br i1 %f, label %bb1, label %bb3

bb1:
  %i = phi i16 [ %a, %bb ], [ %d, %bb2 ]
  %j = icmp ule i16 %e, %i
  br i1 %c, label %bb2, label %bb4

bb2:
  br i1 %j, label %bb3, label %bb1

bb3:
  br label %bb4

bb4:
  %k = phi i16 [ %d, %bb1 ], [ %b, %bb3 ]
  ret i16 %k
}
