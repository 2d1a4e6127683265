source_filename = "caf\C3\A9.c"
target datalayout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl marker"

%pair = type { i32, %inner }
%inner = type <{ i8, [2 x i16] }>
%"odd name" = type opaque
%0 = type {}
%word = type i32

$group = comdat any
$"own group" = comdat nodeduplicate

/* A block comment. */
@0 = private unnamed_addr constant [4 x i8] c"a\\\00\FF", align 1
@"\FF\FE" = internal thread_local(initialexec) addrspace(1) externally_initialized global %word 7
@"own group" = weak_odr hidden global %pair { i32 -1, %inner <{ i8 255, [2 x i16] [i16 1, i16 undef] }> }, comdat, align 8
@7 = external dso_local global %"odd name", section ".odd", partition "p", code_model "large", no_sanitize_address
@empty = global %0 zeroinitializer, comdat($group), !note !1 #2
@floats = global { half, bfloat, float, float, double, x86_fp80, fp128, ppc_fp128 } { half 0xH7C01, bfloat -1.5, float 0x7FF4000020000000, float 0x36A0000000000000, double 1.0e-1, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@ints = global { i1, i128, i200, i16, i16 } { i1 true, i128 -170141183460469231731687303715884105728, i200 u0xFFFFFFFFFFFFFFFFFF, i16 s0x0FF, i16 65535 }
@lanes = global <3 x i8> splat (i8 4)
@sum = global i64 sub nsw (i64 ptrtoint (ptr @0 to i64), i64 ptrtoaddr (ptr @7 to i64))
@slot = global ptr getelementptr inbounds nuw inrange(-4, 8) (%pair, ptr @"own group", i64 0, i32 1)
@cast = global ptr addrspacecast (ptr addrspace(1) @"\FF\FE" to ptr)
@signed = global ptr ptrauth (ptr @resolver, i32 1, i64 2, ptr @slot)
@near = global [2 x ptr] [ptr dso_local_equivalent @resolver, ptr no_cfi @resolver]
@label = global ptr blockaddress(@jumps, %4)
@llvm.used = appending global [1 x ptr] [ptr @label], section "llvm.metadata"

@other = weak alias i8, getelementptr (i8, ptr @lanes, i64 1)
@chosen = ifunc void (), ptr @resolver

define internal ptr @resolver() unnamed_addr #0 section ".text.x" align 16 gc "shadow-stack" prefix i32 1 prologue i8 -112 {
  ret ptr null
}

define void @jumps(ptr) {
  indirectbr ptr %0, [label %4]
4:
  ret void
}

declare !note !1 extern_weak cc 1000 noundef range(i8 -2, 5) i8 @declared(ptr byval(%pair) align 4 captures(address, ret: provenance) initializes((0, 4), (6, 8)), float nofpclass(nan inf) "key"="value" %named, ...) alignstack(8) #1

attributes #0 = { nounwind memory(read, argmem: readwrite) uwtable(sync) vscale_range(1,16) "frame-pointer"="all" "flag" }
attributes #1 = { allockind("alloc,zeroed") cold }
attributes #2 = { "bss-section"="zeros" }

!named.\31 = !{!1, !20}
!1 = !{!"text\0A", null, i32 1, ptr @0, !{}, !{!1}}
!20 = distinct !{!20, !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!1, null})}
