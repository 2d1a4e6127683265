; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -mattr=+sve2 -passes=debugify

define void @f() {
  %i = insertelement <vscale x 16 x i32> poison, i32 0, i32 0
  ret void
}
