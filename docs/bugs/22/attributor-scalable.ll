; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -mattr=+m,+f,+d,+v '-passes=partial-inliner,function(loop-unroll<O1;full-unroll-max=2;partial;runtime>),cgscc(argpromotion),function(redundant-dbg-inst-elim),function(loop-mssa(lnicm<allowspeculation>)),function(loop-vectorize<no-vectorize-forced-only>),function(lower-switch,lower-invoke,unreachableblockelim,mergereturn,fix-irreducible,unify-loop-exits),function(structurizecfg<skip-uniform-regions>),globalopt,cgscc(attributor-cgscc),function(reassociate),function(simplifycfg<simplify-cond-branch;forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;switch-to-lookup;hoist-common-insts;hoist-loads-stores-with-cond-faulting;bonus-inst-threshold=16>),name-anon-globals'

define void @f(ptr %new.out4) {
  %i = icmp uge <vscale x 4 x i32> poison, poison
  store <vscale x 4 x i1> %i, ptr %new.out4
  ret void
}
