; Two entries into one loop, which lanes take and leave apart.
define amdgpu_vs float @irreducible(i32 %lane, i32 inreg %step) {
entry:
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %left, label %right
left:
  %a = phi i32 [ %lane, %entry ], [ %b.next, %right ]
  %a.sum = phi i32 [ 1, %entry ], [ %b.sum.next, %right ]
  %a.next = lshr i32 %a, 1
  %a.sum.next = add i32 %a.sum, %step
  %a.done = icmp ult i32 %a.next, 3
  br i1 %a.done, label %exit, label %right
right:
  %b = phi i32 [ %lane, %entry ], [ %a.next, %left ]
  %b.sum = phi i32 [ 2, %entry ], [ %a.sum.next, %left ]
  %b.next = lshr i32 %b, 1
  %b.sum.next = mul i32 %b.sum, 3
  switch i32 %b.next, label %left [ i32 0, label %early
                                    i32 5, label %right.again ]
right.again:
  br label %exit
early:
  ret float 1.0
exit:
  %sum = phi i32 [ %a.sum.next, %left ], [ %b.sum.next, %right.again ]
  %r = uitofp i32 %sum to float
  ret float %r
}

; Two phis swap, in a uniform loop around a divergent branch.
define amdgpu_cs float @swap(i32 %lane, i32 inreg %n) {
entry:
  %count = and i32 %n, 7
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %y = phi i32 [ 2, %entry ], [ %x, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %kept, %latch ]
  %takes = icmp ugt i32 %lane, %i
  br i1 %takes, label %add, label %latch
add:
  %more = add i32 %sum, %x
  br label %latch
latch:
  %kept = phi i32 [ %sum, %head ], [ %more, %add ]
  %next = add i32 %i, 1
  %again = icmp ule i32 %next, %count
  br i1 %again, label %head, label %exit
exit:
  %r = bitcast i32 %kept to float
  ret float %r
}
