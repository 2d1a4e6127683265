; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu '-passes=scalarizer<load-store;variable-insert-extract;min-bits=1>'
; entry: f
; input: %a=&0+0 %b=0x0,0x0 &0=ff80feff03fe8098fffeff07a3fef780fd00fffdff805f67ff01b980fd2652000104037ffffe skew=16

define void @f(ptr %a, <2 x i120> %b) {
  store <2 x i120> %b, ptr %a, align 16
  ret void
}
