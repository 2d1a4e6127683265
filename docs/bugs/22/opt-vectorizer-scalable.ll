; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -mattr=+m,+f,+d,+v,+zfh,+zba,+zbb,+zbs -passes=load-store-vectorizer

define void @f(ptr %a) {
  %i = insertelement <vscale x 8 x float> poison, float poison, i32 0
  store <vscale x 8 x float> %i, ptr %a
  ret void
}
