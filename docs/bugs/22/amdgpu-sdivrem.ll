; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O0

define <2 x i16> @f(<2 x i16> %a, ptr %b) {
  %i = icmp eq <2 x i16> %a, zeroinitializer
  %j = icmp eq <2 x i16> %a, zeroinitializer
  %k = and <2 x i1> %i, %j
  %l = icmp eq <2 x i16> %a, zeroinitializer
  %m = or <2 x i1> %k, %l
  %n = select <2 x i1> %m, <2 x i16> zeroinitializer, <2 x i16> %a
  %o = sdiv <2 x i16> %a, %n
  store <2 x i16> %o, ptr %b
  %p = icmp eq <2 x i16> %a, zeroinitializer
  %q = icmp eq <2 x i16> %a, zeroinitializer
  %r = and <2 x i1> %p, %q
  %s = icmp eq <2 x i16> %a, zeroinitializer
  %t = or <2 x i1> %r, %s
  %u = select <2 x i1> %t, <2 x i16> zeroinitializer, <2 x i16> %a
  %v = srem <2 x i16> %a, %u
  ret <2 x i16> %v
}
