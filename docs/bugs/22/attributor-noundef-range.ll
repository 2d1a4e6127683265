; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -mattr=+sve2 -passes=attributor
; entry: f
; input: %a=0xc39ef8a2,0xc39ef8a2,0xc39ef8a1,0xc39ef8a3 vscale=1

declare i32 @llvm.vector.reduce.smax.nxv4i32(<vscale x 4 x i32>)

define range(i32 0, -2147483648) i32 @f(<vscale x 4 x i32> %a) {
  %i = call noundef i32 @llvm.vector.reduce.smax.nxv4i32(<vscale x 4 x i32> %a)
  ret i32 %i
}
