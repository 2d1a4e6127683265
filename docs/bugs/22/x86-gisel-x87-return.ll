; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=icelake-server -O0 -global-isel

define { <2 x i16>, <2 x float>, float, float } @f() {
  %i = insertvalue { <2 x i16>, <2 x float>, float, float } poison, <2 x i16> poison, 0
  ret { <2 x i16>, <2 x float>, float, float } %i
}
