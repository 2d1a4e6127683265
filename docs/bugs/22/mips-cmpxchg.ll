; irsift-case 1
; target: llc-22 -mtriple=mips64el-unknown-linux-gnuabi64 -O3

define i1 @f(double %a, double %b, ptr %new.out8) {
  %i = cmpxchg ptr null, i16 1, i16 0 release monotonic
  %j = extractvalue { i16, i1 } %i, 1
  store i1 %j, ptr %new.out8
  %k = fcmp ule double %b, %a
  ret i1 %k
}
