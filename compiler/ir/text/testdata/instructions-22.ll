declare i32 @personality(...)
declare void @thrower(i32)
declare token @llvm.experimental.convergence.entry()
declare void @together() convergent

define <2 x i32> @arithmetic(i32 %a, <2 x i32> %v, float %f, ptr %p, <vscale x 2 x i64> %s) {
"the entry":
  %0 = add nuw nsw i32 %a, 1
  %5 = or disjoint i32 %0, 2
  udiv exact i32 %5, 3
  %t = trunc nuw nsw i32 %6 to i8
  %z = zext nneg i8 %t to i64
  %u = uitofp nneg i64 %z to double
  %c = icmp samesign ult i32 %a, 4
  %d = fptrunc nnan double %u to float
  %e = fadd fast float %d, %f
  %g = fneg nsz arcp float %e
  %h = fcmp ninf ueq float %g, 0.0
  %i = select nnan i1 %h, float %g, float poison
  %j = freeze float %i
  %k = insertelement <2 x i32> %v, i32 %a, i8 1
  %l = shufflevector <2 x i32> %k, <2 x i32> poison, <3 x i32> <i32 1, i32 poison, i32 3>
  %m = insertvalue { i1, [2 x float] } undef, float %j, 1, 0
  %n = extractvalue { i1, [2 x float] } %m, 1, 1, !note !0
  %q = getelementptr nusw [4 x i32], ptr %p, i64 1, <2 x i32> %v
  %r = shufflevector <vscale x 2 x i64> %s, <vscale x 2 x i64> splat (i64 1), <vscale x 4 x i32> zeroinitializer
  ret <2 x i32> %k
}

define void @memory(ptr %p, i32 %n, target("spirv.Image", void, 1, 0) %image) {
  %a = alloca i32, i32 %n, align 16, addrspace(2)
  %b = alloca inalloca <{ i8 }>, !note !0
  %c = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4, !range !{i32 0, i32 9}
  store atomic i32 %c, ptr addrspace(2) %a release, align 4
  %d = cmpxchg weak volatile ptr %p, i32 0, i32 %n syncscope("singlethread") acq_rel monotonic, align 8
  %e = atomicrmw volatile usub_sat ptr %p, i32 1 seq_cst
  %f = atomicrmw fmaximum ptr %p, <2 x half> zeroinitializer monotonic, align 4
  fence syncscope("workgroup") seq_cst
  %g = va_arg ptr %p, double
  ret void
}

define i32 @control(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 0, label %loop
                               i32 -1, label %loop ], !prof !{!"branch_weights", !"expected", i32 1, i32 2, i32 3}
loop:
  %i = phi i32 [ %next, %loop ], [ 0, %entry ], [ 0, %entry ], !note !0
  %next = add i32 %i, %x
  %more = icmp ne i32 %next, %x
  br i1 %more, label %loop, label %jump
jump:
  %r = callbr i32 asm sideeffect "jmp ${2:l}", "=r,r,!i,~{memory}"(i32 %x) to label %done [label %dead]
dead:
  unreachable
done:
  ret i32 %x
  uselistorder i32 %next, { 1, 0 }
}

define void @forward(ptr %f, ...) {
  musttail call void (ptr, ...) %f(ptr %f, ...)
  ret void
}

define void @calls(ptr addrspace(3) %f) convergent {
  %t = call token @llvm.experimental.convergence.entry()
  call void @together() [ "convergencectrl"(token %t) ]
  %r = notail call nnan fastcc noundef addrspace(3) float %f(i8 signext 1) cold [ "deopt"(i32 1, ptr null), "other"() ]
  %n = tail call i32 @llvm.ctpop.i32(i32 1)
  ret void
}

define void @itanium() personality ptr @personality {
  invoke void @thrower(i32 1) to label %fine unwind label %pad
fine:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @thrower]
  resume { ptr, i32 } %e
}

define void @windows() personality ptr @personality {
  invoke void @thrower(i32 1) to label %fine unwind label %dispatch
dispatch:
  %s = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %c = catchpad within %s [ptr null, i32 64]
  call void @thrower(i32 2) [ "funclet"(token %c) ]
  catchret from %c to label %fine
cleanup:
  %p = cleanuppad within none []
  cleanupret from %p unwind to caller
fine:
  ret void
}

!0 = !{}
