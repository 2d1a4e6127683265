; irsift-case 1
; target: llc-22 -mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r6
; seed: 6669284627686916310
; entry: f1
; input: %a=0x1699cec0

define zeroext i32 @f() {
  ret i32 -112483558
}

define i1 @f1(i32 %a) {
  %i = call zeroext i32 @f()
  %j = icmp slt i32 %i, %a
  ret i1 %j
}
