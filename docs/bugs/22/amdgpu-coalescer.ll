; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O1

define <13 x double> @f(<13 x double> %a, i1 %b, <13 x double> %c, ptr %d, i1 %e, i1 %f, <13 x double> %g) {
bb:
  %i = shufflevector <13 x double> %g, <13 x double> poison, <13 x i32> zeroinitializer
  br label %bb1

bb1:
  %j = phi <13 x double> [ %a, %bb ], [ %i, %bb2 ], [ %k, %bb4 ]
  store <13 x double> %j, ptr %d
  br i1 %e, label %bb2, label %bb5

bb2:
  br i1 %f, label %bb3, label %bb1

bb3:
  %k = fadd <13 x double> %c, zeroinitializer
  br i1 %b, label %bb4, label %bb5

bb4:
  br label %bb1

bb5:
  %l = phi <13 x double> [ %i, %bb1 ], [ %k, %bb3 ]
  ret <13 x double> %l
}
