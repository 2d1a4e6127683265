; irsift-case 1
; target: lli-14 -mattr=-sse4.1
; entry: f
; input: %a=0x7 %b=0x1ffff5ca8,0x1ffff5ca7,0xffffffff,0xffffffff,0xa358,0xa358,0x0,0x1

define i33 @f(i32 %a, <8 x i33> %b) {
  %i = extractelement <8 x i33> %b, i32 %a
  ret i33 %i
}
