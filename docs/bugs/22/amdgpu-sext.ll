; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010

declare void @f(<2 x i108>)

define void @f1(<2 x i64> %a) {
  %i = sext <2 x i64> %a to <2 x i108>
  call void @f(<2 x i108> %i)
  ret void
}
