; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=attributor-cgscc
; entry: f
; input: none

define <2 x i32> @f() {
  %i = load volatile <2 x i32>, ptr null
  ret <2 x i32> %i
}
