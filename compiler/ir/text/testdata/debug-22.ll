define i32 @f(i32 %x, i32 %y) !dbg !3 {
  %slot = alloca i32, align 4, !DIAssignID !9
    #dbg_assign(i1 poison, !6, !DIExpression(), !9, ptr %slot, !DIExpression(), !8)
    #dbg_value(!DIArgList(i32 %x, i32 %later), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !8)
    #dbg_label(!10, !8)
  %later = add i32 %x, %y, !dbg !DILocation(line: 2, column: 7, scope: !3)
    #dbg_value(!{}, !6, !DIExpression(), !8)
  ret i32 %later, !dbg !8
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "a \22b\22.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition, unit: !0, templateParams: !{!11})
!4 = !DISubroutineType(types: !{!5, null})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "x", scope: !3, type: !5)
!8 = !DILocation(line: 1, scope: !3)
!9 = distinct !DIAssignID()
!10 = !DILabel(scope: !3, name: "top", file: !1, line: 2)
!11 = !DITemplateValueParameter(name: "n", type: !5, value: i32 -3)

^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
^1 = flags: 8
