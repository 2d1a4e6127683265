; irsift-case 1
; target: llc-22 -mtriple=aarch64-unknown-linux-gnu

define <3 x i1> @f(<8 x i32> %a, <3 x i64> %b, <3 x i64> %c, <3 x float> %d) {
  %i = fcmp ogt <3 x float> %d, zeroinitializer
  ret <3 x i1> %i
}
