%node = type { %node*, i32addrspace(1)*, void (i8*, ...)* }

@list = global %node zeroinitializer
@table = constant { [2 x i8*] } zeroinitializer
@entry = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1)
@picked = global i32 select (i1 icmp ult (%node* @list, %node* inttoptr (i64 64 to %node*)), i32 udiv (i32 ptrtoint (%node* @list to i32), i32 3), i32 1)
@bytes = alias i8, bitcast (%node* @list to i8*)

declare void @llvm.dbg.declare(metadata, metadata, metadata)

define i32 @walk(%node* nocapture readonly %n) argmemonly !dbg !2 {
  %slot = alloca %node*
  call void @llvm.dbg.declare(metadata %node** %slot, metadata !3, metadata !DIExpression()), !dbg !DILocation(scope: !2)
  %at = getelementptr %node, %node* %n, i64 0, i32 2
  %f = load void (i8*, ...)*, void (i8*, ...)** %at
  call void (i8*, ...) %f(i8* @bytes, double 1.0)
  %r = call i32 bitcast (i32 (%node*)* @walk to i32 ()*)(), !dbg !DILocation(scope: !2)
  callbr void asm "", "X"(i8* blockaddress(@walk, %out)) to label %next [label %out]
next:
  ret i32 %r
out:
  ret i32 0
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a", directory: ""))
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DISubprogram(unit: !0, isDefinition: true)
!3 = !DILocalVariable(scope: !2)
