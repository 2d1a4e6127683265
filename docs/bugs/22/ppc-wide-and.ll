; irsift-case 1
; target: llc-22 -mtriple=powerpc64-unknown-linux-gnu -mcpu=pwr10

define <2 x i1> @f(<2 x i128> %a) {
  %i = and <2 x i128> %a, <i128 -3255307777713450286, i128 -3255307777713450286>
  %j = and <2 x i128> %i, <i128 4, i128 -2>
  %k = icmp ne <2 x i128> %j, zeroinitializer
  ret <2 x i1> %k
}
