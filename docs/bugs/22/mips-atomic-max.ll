; irsift-case 1
; target: llc-22 -mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r6
; seed: 14079316632575248411
; entry: f
; input: %a=0xe

@g = global [32 x double] zeroinitializer

define void @f(i16 %a) {
  %i = atomicrmw max ptr getelementptr (i8, ptr @g, i64 28), i16 %a acq_rel
  ret void
}
