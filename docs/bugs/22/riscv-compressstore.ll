; irsift-case 1
; target: llc-22 -mtriple=riscv64-unknown-linux-gnu -mattr=+m,+f,+d,+v
; entry: f
; input: %a=&0+0 %b=0x1,0x0,0x1,0x1,0x0,0x1 &0=ffffffff0100000000000000 skew=4 vscale=2

declare void @llvm.masked.compressstore.v6i8(<6 x i8>, ptr, <6 x i1>)

define void @f(ptr %a, <6 x i1> %b) {
  call void @llvm.masked.compressstore.v6i8(<6 x i8> zeroinitializer, ptr %a, <6 x i1> %b)
  ret void
}
