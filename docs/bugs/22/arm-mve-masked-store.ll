; irsift-case 1
; target: llc-22 -mtriple=thumbv8.1m.main-none-eabi -mcpu=cortex-m55 -O0

define void @f(<8 x i16> %a) {
  %i = load <8 x i16>, ptr null
  %j = icmp sgt <8 x i16> %i, %a
  %k = select <8 x i1> %j, <8 x i16> %i, <8 x i16> <i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0>
  store <8 x i16> %k, ptr null, align 1
  ret void
}
