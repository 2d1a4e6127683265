package driver

import (
	"math/rand/v2"
	"strings"

	"github.com/irsift/irsift/oracle/internal/platform"
)

// This file has what the tools choose among when their options vary.

// mixedPasses keep a program's meaning whatever ran before them.
var mixedPasses = strings.Fields(`instcombine instcombine instcombine aggressive-instcombine instsimplify vector-combine
	sroa mem2reg early-cse early-cse<memssa> gvn newgvn gvn-hoist gvn-sink mldst-motion sccp bdce adce dse memcpyopt
	reassociate nary-reassociate correlated-propagation constraint-elimination jump-threading dfa-jump-threading
	simplifycfg simplifycfg<switch-to-lookup;sink-common-insts;hoist-common-insts;forward-switch-cond> speculative-execution sink
	tailcallelim float2int div-rem-pairs slsr separate-const-offset-from-gep infer-alignment mergeicmps callsite-splitting
	slp-vectorizer loop-vectorize load-store-vectorizer scalarizer scalarize-masked-mem-intrin
	loop-unroll loop-unroll<O3;runtime;partial> loop-load-elim loop-distribute loop-versioning loop-fusion irce
	loop-mssa(licm) loop-mssa(simple-loop-unswitch<nontrivial>) loop(loop-rotate) loop(indvars) loop(loop-idiom) loop(loop-deletion)
	loop(loop-reduce) loop(loop-unroll-full) loop(loop-instsimplify) loop(loop-simplifycfg) loop(loop-flatten) loop(loop-interchange)
	loop(loop-predication) loop(loop-bound-split) reg2mem lower-switch flatten-cfg`)

var mixedModulePasses = strings.Fields(`ipsccp globalopt deadargelim cgscc(inline) cgscc(function-attrs) cgscc(argpromotion)`)

func choose(random *rand.Rand, list []string) string { return list[random.IntN(len(list))] }

func randomPipeline(random *rand.Rand) string {
	if random.IntN(3) == 0 {
		return choose(random, []string{"default<O1>", "default<O2>", "default<O3>", "default<Os>", "default<O3>,lto<O3>"})
	}
	passes := make([]string, 1+random.IntN(2+random.IntN(12)))
	for i := range passes {
		if passes[i] = "function(" + choose(random, mixedPasses) + ")"; random.IntN(12) == 0 {
			passes[i] = choose(random, mixedModulePasses)
		}
	}
	return strings.Join(passes, ",")
}

// chooseWords returns one of some choices, which are separated by "|" and may be empty.
func chooseWords(random *rand.Rand, choices string) []string {
	return strings.Fields(choose(random, strings.Split(choices, "|")))
}

// randomProcessor returns nothing if the options have chosen already.
func (t *tool) randomProcessor(random *rand.Rand, choices string) []string {
	if t.options.Has("mcpu") || t.options.Has("mattr") {
		return nil
	}
	return chooseWords(random, choices)
}

// randomLevel returns nothing if the options have chosen already.
func (t *tool) randomLevel(random *rand.Rand) []string {
	if len(t.options.With(platform.Passes)) > 0 {
		return nil
	}
	return chooseWords(random, "-O0|-O1|-O2|-O2|-O3")
}
