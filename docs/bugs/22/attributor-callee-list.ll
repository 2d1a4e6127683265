; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -mcpu=apple-a14 '-passes=function(simplifycfg<speculate-blocks;no-switch-to-lookup;switch-to-lookup;hoist-loads-stores-with-cond-faulting;sink-common-insts;speculate-unpredictables;bonus-inst-threshold=8>),loop-extract<single>,function(instcombine),recompute-globalsaa,function(memcpyopt),function(gvn<pre;load-pre;split-backedge-load-pre;memdep>),expand-variadics,function(correlated-propagation),function(nary-reassociate),function(instnamer),function(guard-widening),wholeprogramdevirt,function(simplifycfg<speculate-blocks;no-simplify-cond-branch;simplify-cond-branch;switch-range-to-icmp;speculate-unpredictables;bonus-inst-threshold=4>),function(assume-simplify),default<O2>,ipsccp<func-spec>,cgscc(attributor-cgscc),cgscc(argpromotion),function(verify<domtree>,verify<loops>,verify<memoryssa>)'

@g = internal constant ptr @f

define internal void @f(i8 %a, i27 %b, ptr %c) #0 {
  %i = alloca [3 x i8]
  store ptr %i, ptr %c
  ret void
}

define void @f1() !prof !{!"function_entry_count", i64 1} {
  %i = getelementptr [1 x ptr], ptr @g, i64 0, i32 0
  %j = load ptr, ptr %i
  %k = call { i8 } %j(i8 4, i27 90, ptr null, ptr null, i32 0, ptr null)
  ret void
}

attributes #0 = { noinline }
