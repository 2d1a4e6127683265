package driver

import (
	"context"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/irsift/irsift/compiler/ir"
)

// A mix of opt draws its pipelines from the passes that the tool itself lists, with their parameters,
// so a new pass is tested from the day it is added. The tables here say what the list does not.

var (
	// onlyLooks matches the passes that only look, and those that only group others.
	onlyLooks = regexp.MustCompile(`^(print|verify|dot-|view-|trigger-|no-op|invalidate|extra-)|-(eval|stats|remarks|verify)$|` +
		`^(check-debugify|helloworld|instcount|count-visits|lint|kernel-info|transform-warning|free-machine-function)$`)
	// needsMore matches those that need a profile, a summary, a list, or a machine of their own.
	needsMore = regexp.MustCompile(`-use$|^(sample-profile|function-import|extract-blocks|rewrite-symbols|ctx-|inliner-ml|memprof-context|` +
		`cg-profile|synthetic-counts|(win|wasm|sjlj)-eh|cfguard|jmc-|dxil-|place-safepoints|hardware-loops|amdgpu-|aarch64-|bpf-|nv|x86-)`)
	// changesMeaning matches those that may rename, hide or remove what a caller needs, or put the module inside itself.
	changesMeaning = regexp.MustCompile(`^(metarenamer|internalize|hipstdpar-|embed-bitcode|fatlto-pre-link|dfsan|poison-checking|lower-emutls)`)
	// addsRuntime matches instrumentation. Its output cannot be run, so it is seldom drawn, and comes last.
	addsRuntime = regexp.MustCompile(`san(cov|md)?(-module)?$|^(memprof(-module)?|insert-gcov-profiling|instrprof|pgo-instr-gen|alloc-token|safe-stack)$`)
)

// commonPasses do most of the work in the usual pipelines or have the most rules, and are drawn more often.
var commonPasses = strings.Fields(`instcombine instcombine instcombine aggressive-instcombine instsimplify vector-combine
	sroa early-cse gvn gvn newgvn gvn-hoist gvn-sink mldst-motion sccp bdce adce dse memcpyopt reassociate nary-reassociate
	correlated-propagation constraint-elimination jump-threading dfa-jump-threading simplifycfg simplifycfg sink tailcallelim slsr
	separate-const-offset-from-gep mergeicmps callsite-splitting slp-vectorizer slp-vectorizer loop-vectorize loop-vectorize loop-vectorize
	load-store-vectorizer scalarizer loop-unroll loop-load-elim loop-distribute loop-fusion irce licm simple-loop-unswitch loop-rotate
	indvars loop-idiom loop-deletion loop-reduce loop-unroll-full loop-simplifycfg loop-flatten loop-interchange loop-unroll-and-jam
	loop-predication loop-bound-split lower-matrix-intrinsics ipsccp globalopt deadargelim inline function-attrs argpromotion
	attributor attributor attributor-cgscc mergefunc partial-inliner hotcoldsplit guard-widening`)

// prerequisites must run before a pass, which may assume so.
var prerequisites = map[string]string{
	"structurizecfg":   "function(lower-switch,lower-invoke,unreachableblockelim,mergereturn,fix-irreducible,unify-loop-exits)",
	"fix-irreducible":  "function(lower-switch,lower-invoke,unreachableblockelim)",
	"unify-loop-exits": "function(lower-switch,lower-invoke,unreachableblockelim)",
	"codegenprepare":   "require<profile-summary>", "select-optimize": "require<profile-summary>", "chr": "require<profile-summary>",
	"expand-ir-insts": "require<libcall-lowering-info>", "atomic-expand": "require<libcall-lowering-info>",
	"gc-lowering": "require<collector-metadata>", "shadow-stack-gc-lowering": "require<collector-metadata>",
	"loop-fusion": "function(loop-simplify)", "loop-versioning": "function(loop-simplify,lcssa)",
	"loop-load-elim": "function(loop-simplify)", "loop-distribute": "function(loop-simplify,lcssa)",
}

// needMemorySSA are the loop passes that run under loop-mssa.
var needMemorySSA = []string{"licm", "lnicm", "simple-loop-unswitch"}

// tidyings bring a program into the form that later passes expect.
var tidyings = []string{
	"function(sroa,simplifycfg,loop(loop-rotate))", "function(loop(loop-rotate))", "inferattrs,cgscc(function-attrs)",
	"inferattrs,function(sroa,early-cse,instcombine,simplifycfg,loop(loop-rotate),loop-mssa(licm),loop(indvars))",
	"function(lower-expect,sroa)", "require<globals-aa>",
}

// checks fail if a pass has claimed to preserve an analysis, and has not.
const checks = "function(verify<domtree>,verify<loops>,verify<memoryssa>)"

var wholePipelines = strings.Fields(`default<O1> default<O2> default<O2> default<O3> default<O3> default<Os> default<Oz>
	lto-pre-link<O2>,lto<O2> lto-pre-link<O3>,lto<O3> thinlto-pre-link<O2>,thinlto<O2> lto<O3>`)

// hiddenOptions make a pass act where its cost model would decline, or turn on what is off. None changes
// what is allowed. Of the choices between bars one is taken, now and then.
var hiddenOptions = map[string][]string{
	"loop-vectorize": {
		"-force-vector-width=2|-force-vector-width=4|-force-vector-width=4|-force-vector-width=8|-force-vector-width=1",
		"-force-vector-interleave=1|-force-vector-interleave=2|-force-vector-interleave=4",
		"-prefer-predicate-over-epilogue=predicate-else-scalar-epilogue|-epilogue-vectorization-force-VF=2|-vectorizer-maximize-bandwidth",
		"-enable-interleaved-mem-accesses|-enable-interleaved-mem-accesses -enable-masked-interleaved-mem-accesses",
		"-prefer-inloop-reductions|-force-ordered-reductions|-force-widen-divrem-via-safe-divisor|-vectorize-num-stores-pred=4",
		"-force-tail-folding-style=data|-force-tail-folding-style=data-and-control|-force-target-instruction-cost=1|-vectorizer-min-trip-count=2",
	},
	"slp-vectorizer": {
		"-slp-threshold=-5|-slp-threshold=-20|-slp-threshold=-1000", "-slp-revec|-slp-vectorize-non-power-of-2|-slp-vectorize-hor-store|-slp-min-reg-size=32",
	},
	"loop-unroll": {
		"-unroll-count=2|-unroll-count=3|-unroll-count=4|-unroll-force-peel-count=1|-unroll-force-peel-count=2|-unroll-threshold=2000",
		"-unroll-runtime|-unroll-runtime -unroll-runtime-epilog=false|-unroll-runtime -unroll-runtime-multi-exit|-unroll-runtime -unroll-remainder",
		"-unroll-allow-partial|-unroll-add-parallel-reductions|-enable-peeling-for-iv|-unroll-allow-loop-nests-peeling",
	},
	"loop-unroll-and-jam":     {"-allow-unroll-and-jam -unroll-and-jam-count=2", "-allow-unroll-and-jam -unroll-runtime"},
	"loop-distribute":         {"-enable-loop-distribute", "-enable-loop-distribute -loop-distribute-non-if-convertible"},
	"loop-interchange":        {"-loop-interchange-profitabilities=ignore|-loop-interchange-threshold=-100|-cache-line-size=64"},
	"loop-fusion":             {"-loop-fusion-peel-max-count=3", "-loop-fusion-dependence-analysis=scev|-loop-fusion-dependence-analysis=da"},
	"loop-flatten":            {"-loop-flatten-cost-threshold=100", "-loop-flatten-widen-iv=false"},
	"loop-versioning-licm":    {"-licm-versioning-invariant-threshold=0"},
	"loop-predication":        {"-loop-predication-skip-profitability-checks"},
	"loop-idiom":              {"-loop-idiom-force-memset-pattern-intrinsic"},
	"loop-reduce":             {"-lsr-preferred-addressing-mode=preindexed|-lsr-preferred-addressing-mode=postindexed|-lsr-exp-narrow|-lsr-drop-solution"},
	"irce":                    {"-irce-skip-profitability-checks"},
	"indvars":                 {"-replexitval=always|-replexitval=noharduse"},
	"licm":                    {"-licm-control-flow-hoisting"},
	"simple-loop-unswitch":    {"-enable-nontrivial-unswitch", "-unswitch-threshold=500"},
	"jump-threading":          {"-jump-threading-threshold=40|-jump-threading-across-loop-headers"},
	"dfa-jump-threading":      {"-dfa-cost-threshold=1000|-dfa-early-exit-heuristic=false"},
	"gvn":                     {"-enable-split-backedge-in-load-pre|-enable-knowledge-retention"},
	"assume-builder":          {"-enable-knowledge-retention"},
	"assume-simplify":         {"-enable-knowledge-retention"},
	"chr":                     {"-force-chr"},
	"simplifycfg":             {"-phi-node-folding-threshold=8|-two-entry-phi-node-folding-threshold=20|-simplifycfg-merge-cond-stores-aggressively"},
	"lower-matrix-intrinsics": {"-force-fuse-matrix -fuse-matrix-tile-size=2|-force-fuse-matrix -fuse-matrix-use-loops -fuse-matrix-tile-size=2"},
	"inline":                  {"-inline-threshold=5|-inline-threshold=5000|-enable-knowledge-retention"},
	"ipsccp":                  {"-force-specialization|-funcspec-min-function-size=1 -funcspec-min-codesize-savings=0", "-funcspec-on-address"},
	"attributor":              {"-attributor-manifest-internal|-attributor-annotate-decl-cs|-attributor-max-iterations=4"},
	"wholeprogramdevirt":      {"-whole-program-visibility"},
	"mergefunc":               {"-mergefunc-use-aliases"},
	"iroutliner":              {"-ir-outlining-no-cost"},
	"partial-inliner":         {"-skip-partial-inlining-cost-analysis"},
	"hotcoldsplit":            {"-hotcoldsplit-threshold=-1|-hotcoldsplit-threshold=0"},
	"default": {
		"-enable-gvn-hoist|-enable-gvn-sink|-enable-newgvn|-enable-dfa-jump-thread|-enable-matrix|-extra-vectorizer-passes",
		"-enable-loopinterchange|-enable-loop-flatten|-enable-unroll-and-jam|-enable-loop-distribute|-enable-loop-versioning-licm",
		"-attributor-enable=module|-enable-merge-functions|-hot-cold-split|-enable-partial-inlining|-ir-outliner|-force-vector-width=4",
	},
}

// listedPass is a transforming pass that opt lists.
type listedPass struct {
	name    string
	adaptor string   // what runs it from a module's pipeline, as the start of a nest: "function(loop("
	params  []string // as listed: "partial", "max-iterations=N"
}

// passList is read from the tool when it is first needed.
type passList struct {
	once            sync.Once
	all, common     []listedPass
	instrumentation []listedPass
}

var (
	passSection = regexp.MustCompile(`^(Module|CGSCC|Function|LoopNest|Loop) passes( with params)?:`)
	adaptors    = map[string]string{"CGSCC": "cgscc(", "Function": "function(", "LoopNest": "function(loop(", "Loop": "function(loop("}
)

// listOfRelease12 stands in for the list that LLVM 12 cannot print.
const listOfRelease12 = `Module passes:
 ipsccp globalopt deadargelim attributor mergefunc constmerge globaldce hotcoldsplit partial-inliner inferattrs
CGSCC passes:
 inline function-attrs argpromotion
Function passes:
 instcombine aggressive-instcombine instsimplify vector-combine sroa mem2reg early-cse gvn newgvn gvn-hoist gvn-sink sccp bdce adce dse
 memcpyopt reassociate correlated-propagation jump-threading simplifycfg sink tailcallelim slsr mergeicmps slp-vectorizer loop-vectorize
 loop-unroll loop-load-elim loop-distribute irce
Loop passes:
 licm loop-rotate indvars loop-idiom loop-deletion loop-reduce loop-unroll-full loop-instsimplify loop-simplifycfg`

func (l *passList) read(listing string) {
	var section []string
	for line := range strings.Lines(listing) {
		if !strings.HasPrefix(line, " ") {
			section = passSection.FindStringSubmatch(line)
			continue
		}
		for word := range strings.FieldsSeq(line) {
			if section != nil {
				l.add(word, adaptors[section[1]])
			}
		}
	}
	for _, name := range commonPasses {
		if i := slices.IndexFunc(l.all, func(p listedPass) bool { return p.name == name }); i >= 0 {
			l.common = append(l.common, l.all[i])
		}
	}
}

func (l *passList) add(word, adaptor string) {
	name, params, _ := strings.Cut(strings.TrimSuffix(word, ">"), "<")
	p := listedPass{name, adaptor, strings.FieldsFunc(params, func(r rune) bool { return r == ';' })}
	if slices.Contains(needMemorySSA, name) {
		p.adaptor = "function(loop-mssa("
	}
	switch {
	case onlyLooks.MatchString(name) || needsMore.MatchString(name) || changesMeaning.MatchString(name):
	case addsRuntime.MatchString(name):
		l.instrumentation = append(l.instrumentation, p)
	default:
		l.all = append(l.all, p)
	}
}

func (o *opt) listedPasses(ctx context.Context) *passList {
	o.passes.once.Do(func() {
		listing, err := Command{Args: []string{o.program, "--print-passes"}}.Output(ctx, nil)
		if err != nil {
			listing = []byte(listOfRelease12)
		}
		o.passes.read(string(listing))
	})
	return o.passes
}

var (
	levelParam = regexp.MustCompile(`^O\w$`)
	// plainParam leaves out those that take a name, and the one that makes a second round of instcombine fatal.
	plainParam = regexp.MustCompile(`^[\w-]+(=N)?$`)
)

// spell returns the pass with some of its parameters, as a part of a module's pipeline.
func (p listedPass) spell(random *rand.Rand, dialect ir.Dialect) string {
	var params []string
	if levels := slices.DeleteFunc(slices.Clone(p.params), func(s string) bool { return !levelParam.MatchString(s) }); len(levels) > 0 {
		params = append(params, choose(random, levels))
	}
	for _, param := range p.params {
		if plainParam.MatchString(param) && !levelParam.MatchString(param) && p.name != "instcombine" && random.IntN(oddsOf(param)) == 0 {
			params = append(params, strings.Replace(param, "=N", "="+strconv.Itoa(1<<random.IntN(5)), 1))
		}
	}
	text := p.name
	if params != nil {
		text += "<" + strings.Join(params, ";") + ">"
	}
	text = p.adaptor + text + strings.Repeat(")", strings.Count(p.adaptor, "("))
	if before, has := prerequisites[p.name]; has && (dialect >= ir.NewestDialect || !strings.Contains(before, "libcall")) {
		return before + "," + text
	}
	return text
}

// oddsOf favours the parameters that let a pass do more.
func oddsOf(param string) int {
	if strings.HasPrefix(param, "no-") || strings.Contains(param, "only") {
		return 12
	}
	return 2
}

func (l *passList) randomPipeline(random *rand.Rand, dialect ir.Dialect, instruments bool) string {
	var parts []string
	add := func(list []listedPass) {
		if len(list) > 0 {
			parts = append(parts, list[random.IntN(len(list))].spell(random, dialect))
		}
	}
	if random.IntN(8) == 0 {
		parts = append(parts, "debugify")
	}
	if random.IntN(2) == 0 {
		parts = append(parts, choose(random, tidyings))
	}
	if random.IntN(5) == 0 {
		parts = append(parts, choose(random, wholePipelines))
	} else {
		for range 1 + random.IntN(2+random.IntN(24)) {
			add([][]listedPass{l.common, l.all}[random.IntN(2)])
		}
	}
	if random.IntN(8) == 0 {
		parts = append(parts, checks)
	}
	if random.IntN(50) == 0 && instruments {
		add(l.instrumentation)
	}
	return strings.Join(parts, ",")
}

// randomHidden returns options for the passes of a pipeline. It gives none twice, as LLVM refuses that.
func randomHidden(random *rand.Rand, pipeline string) (words []string) {
	given := map[string]bool{}
	for _, item := range pipelineItem.FindAllStringSubmatch(pipeline, -1) {
		pass := item[1]
		for _, choices := range hiddenOptions[pass] {
			if random.IntN(2+len(hiddenOptions[pass])/3) > 0 {
				continue
			}
			for _, word := range chooseWords(random, choices) {
				if name, _, _ := strings.Cut(word, "="); !given[name] {
					words, given[name] = append(words, word), true
				}
			}
		}
	}
	return words
}
