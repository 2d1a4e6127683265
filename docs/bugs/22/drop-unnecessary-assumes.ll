; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=apple-a14 -enable-knowledge-retention '-passes=function(simplifycfg<speculate-blocks;no-switch-to-lookup;switch-to-lookup;hoist-loads-stores-with-cond-faulting;sink-common-insts;speculate-unpredictables;bonus-inst-threshold=8>),loop-extract<single>,function(instcombine),recompute-globalsaa,function(memcpyopt),function(gvn<pre;load-pre;split-backedge-load-pre;memdep>),expand-variadics,function(correlated-propagation),function(nary-reassociate),function(instnamer),function(guard-widening),wholeprogramdevirt,function(simplifycfg<speculate-blocks;no-simplify-cond-branch;simplify-cond-branch;switch-range-to-icmp;speculate-unpredictables;bonus-inst-threshold=4>),function(assume-simplify),default<O2>,ipsccp<func-spec>,cgscc(attributor-cgscc),cgscc(argpromotion),function(verify<domtree>,verify<loops>,verify<memoryssa>)'

define i32 @f(ptr align 4 %a, i32 %b, ptr %new.out16) {
bb:
  br label %bb1

bb1:
  %i = phi i32 [ 0, %bb ], [ %q, %bb1 ]
  %j = icmp ult i32 %i, %b
  %k = mul i32 %i, 2
  %l = getelementptr inbounds i32, ptr %a, i32 %k
  %m = load i32, ptr %l
  %n = mul i32 %i, 2
  %o = getelementptr inbounds i32, ptr %a, i32 %n
  %p = load i32, ptr %o
  store i32 %p, ptr %new.out16
  %q = add i32 %i, 1
  br i1 %j, label %bb1, label %bb2, !prof !{!"branch_weights", i32 2000, i32 91}

bb2:
  ret i32 %m
}
