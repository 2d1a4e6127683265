package oracle

import (
	"context"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// mixPrefix marks a target whose options vary from batch to batch.
const mixPrefix = "mix:"

// backend is one of LLVM's, as a mix uses it.
type backend struct {
	name   string // as llc --version lists it
	triple string
	// machines are the choices of processor, each some words. Those that a release
	// refuses are left out.
	machines   string
	globalISel bool
}

const x86Machines = "|-mcpu=x86-64-v2|-mcpu=x86-64-v3|-mcpu=x86-64-v4|-mcpu=znver2|-mcpu=icelake-server|-mcpu=sapphirerapids|-mcpu=bdver2"

var backends = []backend{
	{"x86-64", usualTriple, x86Machines, true},
	{"aarch64", "aarch64-unknown-linux-gnu", "|-mattr=+sve2|-mattr=+fullfp16,+dotprod,+i8mm|-mcpu=neoverse-v1|-mcpu=apple-a14", true},
	{"riscv64", "riscv64-unknown-linux-gnu", "-mattr=+m,+f,+d|-mattr=+m,+f,+d,+v|-mattr=+m,+f,+d,+v,+zfh,+zba,+zbb,+zbs", true},
	{"x86", "i686-unknown-linux-gnu", "|-mcpu=pentium4|-mcpu=haswell", false},
	{"arm", "armv7a-unknown-linux-gnueabihf", "|-mcpu=cortex-a15|-mcpu=cortex-a55", false},
	{"thumb", "thumbv8.1m.main-none-eabi", "|-mattr=+mve.fp|-mcpu=cortex-m55", false},
	{"riscv32", "riscv32-unknown-linux-gnu", "-mattr=+m|-mattr=+m,+f,+d,+zbb|-mattr=+m,+f,+d,+v", false},
	{"ppc64le", "powerpc64le-unknown-linux-gnu", "|-mcpu=pwr9|-mcpu=pwr10", false},
	{"systemz", "s390x-unknown-linux-gnu", "|-mcpu=z13|-mcpu=z15", false},
	{"mips64el", "mips64el-unknown-linux-gnuabi64", "|-mcpu=mips64r6", false},
	{"loongarch64", "loongarch64-unknown-linux-gnu", "-mattr=+d|-mattr=+lsx|-mattr=+lasx", false},
	{"wasm32", "wasm32-unknown-unknown", "|-mattr=+simd128", false},
}

// optimisedBackends is how many of the first backends opt is run for too, as its
// vectorisers ask them for costs.
const optimisedBackends = 3

var mixedGPUs = []string{"amdgcn-amd-amdhsa -mcpu=gfx900", "amdgcn-amd-amdhsa -mcpu=gfx803", "amdgcn-amd-amdhsa -mcpu=gfx1010", "amdgcn-- -mcpu=gfx900"}

// DefaultTargets returns what is tested when no target is named: the embedded
// compiler, or else a mix of all that the chosen tools have.
func DefaultTargets(ctx context.Context, tools Tools) []string {
	if tools == "" {
		return []string{embeddedOpt, embeddedTool + ":amdgpu", embeddedTool + ":dxil"}
	}
	var about []byte
	if llc, err := tools.Find("llc"); err == nil {
		about, _ = Command{Args: []string{llc, "--version"}}.Output(ctx, nil)
	}
	has := func(name string) bool { return regexp.MustCompile(`(?m)^\s+` + name + `\s+- `).Match(about) }
	var opts, llcs []string
	for i, b := range backends {
		if has(b.name) {
			if llcs = append(llcs, mixPrefix+"llc -mtriple="+b.triple); i < optimisedBackends {
				opts = append(opts, mixPrefix+"opt -mtriple="+b.triple)
			}
		}
	}
	if opts == nil {
		opts = []string{mixPrefix + "opt"}
	}
	if _, err := tools.Find("lli"); err == nil {
		opts = append(opts, mixPrefix+"lli")
	}
	for _, gpu := range mixedGPUs {
		if has("amdgcn") {
			opts = append(opts, mixPrefix+"llc -mtriple="+gpu)
		}
	}
	return append(opts, llcs...)
}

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

// fallBack leaves to the other selector what GlobalISel says that it cannot do.
const fallBack = "-global-isel -global-isel-abort=0"

// hostMachines only take features away, as lli must run what it compiles.
const hostMachines = "||-mattr=-avx512f|-mattr=-avx2|-mattr=-avx|-mattr=-sse4.1"

var levelOrPasses = regexp.MustCompile(`^--?(O[0-3sz]|passes=|p=)`)

// randomOptions returns words for whatever the target's own leave open.
func (t *Target) randomOptions(random *rand.Rand) (words []string) {
	given, b := llcOptions(t.args), backend{globalISel: t.gpu != nil}
	if i := slices.IndexFunc(backends, func(b backend) bool { return sameArch(b.triple, t.profile.Triple+given["mtriple"]) }); i >= 0 {
		b = backends[i]
	}
	if t.tool == "lli" {
		b = backend{machines: hostMachines}
	}
	add := func(choices string) {
		words = append(words, strings.Fields(choose(random, strings.Split(choices, "|")))...)
	}
	if given["mcpu"] == "" && given["mattr"] == "" {
		add(b.machines)
	}
	switch {
	case slices.ContainsFunc(t.args, levelOrPasses.MatchString):
	case t.tool == "opt":
		words = append(words, "-passes="+randomPipeline(random))
	default:
		add("-O0|-O1|-O2|-O2|-O3")
	}
	if _, chosen := given["global-isel"]; t.tool == "llc" && b.globalISel && !chosen {
		add("|||" + fallBack)
	}
	return words
}

func sameArch(a, b string) bool {
	archA, _, _ := strings.Cut(a, "-")
	archB, _, _ := strings.Cut(b, "-")
	return archA == archB
}

// trials remembers which options a tool takes.
type trials struct {
	sync.Mutex
	accepted map[string]bool
}

// Variant returns a mix with the options that a seed chooses, which its tool has
// accepted. Any other target is returned as it is.
func (t *Target) Variant(ctx context.Context, seed uint64) *Target {
	const mostTries = 5
	if !t.mixed {
		return t
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for range mostTries {
		if variant := t.WithArgs(append(t.Args(), t.randomOptions(random)...)); variant.starts(ctx) {
			variant.profile.Scalable = t.profile.Scalable || scalableOption.MatchString(variant.spec)
			return variant
		}
	}
	return t.WithArgs(t.args)
}

// starts reports whether the tool takes its options without a word of complaint.
func (t *Target) starts(ctx context.Context) bool {
	const mostRemembered = 4096
	tried := &t.record.options
	tried.Lock()
	accepted, known := tried.accepted[t.spec]
	tried.Unlock()
	if known {
		return accepted
	}
	exit, err := t.command.run(ctx, []byte(t.sample()), false)
	t.record.toolTime.Add(int64(exit.CPU))
	accepted = err == nil && exit.OK() && len(exit.Stderr) == 0
	tried.Lock()
	defer tried.Unlock()
	if len(tried.accepted) == 0 || len(tried.accepted) >= mostRemembered {
		tried.accepted = map[string]bool{}
	}
	tried.accepted[t.spec] = accepted
	return accepted
}
