; irsift-case 1
; target: lli-14
; entry: f
; input: %a=0x6e5aecf4 %b=0xe78a5fbc

declare i33 @llvm.fshr.i33(i33, i33, i33)

define i33 @f(i33 %a, i33 %b) {
  %i = sub i33 0, %b
  %j = call i33 @llvm.fshr.i33(i33 5, i33 %a, i33 %i)
  ret i33 %j
}
