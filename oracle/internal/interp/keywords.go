package interp

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Whatever lets a compiler assume something must be enforced on the source, or else a
// source that breaks the promise would get the compiler blamed. This file says which
// keywords are. One that it does not list makes a source inconclusive, as a later LLVM
// may have given it any meaning. An output runs as if it were absent.

// treatment says what the interpreter does about a keyword.
type treatment uint8

const (
	refused  treatment = iota // a source that reaches it is inconclusive, by name
	enforced                  // to break it is poison or undefined behaviour, or the leave that it gives is allowed for
	harmless                  // it lets no pass change what one thread computes
)

// keywordTable is keyed by name.
type keywordTable map[string]treatment

func newKeywordTable(lists map[treatment]string) keywordTable {
	table := keywordTable{}
	for how, names := range lists {
		for name := range strings.FieldsSeq(names) {
			table[name] = how
		}
	}
	return table
}

// attributeTable lists the keyword attributes of functions, calls, parameters and results. String
// attributes are free text for backends; those that bear on floats are read where floats are.
var attributeTable = newKeywordTable(map[treatment]string{
	enforced: `align allocalign allockind allocptr allocsize argmemonly byref byval captures dead_on_return dead_on_unwind
		dereferenceable dereferenceable_or_null inaccessiblemem_or_argmemonly inaccessiblememonly initializes memory
		mustprogress noalias nocapture nocreateundeforpoison nofpclass nofree nonnull norecurse noreturn nosync noundef
		nounwind null_pointer_is_valid range readnone readonly returned speculatable sret vscale_range willreturn
		writable writeonly`,
	// An unknown function never calls back and returns at most once, which covers nocallback and returns_twice.
	harmless: `alignstack alwaysinline builtin cold convergent coro_elide_safe coro_only_destroy_when_complete
		disable_sanitizer_instrumentation elementtype fn_ret_thunk_extern hot hybrid_patchable immarg
		indirect-tls-seg-refs inlinehint inreg jumptable minsize nest no-jump-tables nobuiltin nocallback nocf_check
		nodivergencesource noduplicate noext noimplicitfloat noinline nomerge nonlazybind nooutline noprofile noredzone
		nosanitize_bounds nosanitize_coverage optdebug optforfuzzing optnone optsize returns_twice safestack
		sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
		sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
		shadowcallstack signext skipprofile speculative_load_hardening ssp sspreq sspstrong strictfp swiftasync
		swiftself uwtable zeroext`,
	refused: `inalloca naked preallocated presplitcoroutine swifterror`,
})

// flagTable lists the flags of instructions. The parser reads no others.
var flagTable = newKeywordTable(map[treatment]string{
	enforced: `afn arcp contract disjoint exact inbounds musttail ninf nnan nneg nsw nsz nusw nuw reassoc samesign tail
		volatile weak`,
	harmless: `atomic cleanup notail`,
	refused:  `inalloca swifterror`,
})

// metadataTable lists the kinds of metadata on instructions, functions and variables.
var metadataTable = newKeywordTable(map[treatment]string{
	enforced: `alias.scope align callees captures dereferenceable dereferenceable_or_null fpmath invariant.group
		amdgpu.noclobber invariant.load llvm.access.group llvm.loop noalias nonnull noundef range tbaa tbaa.struct`,
	harmless: `DIAssignID PGOFuncName PGOName alloc_token annotation associated callee_type callsite clang.arc.copy_on_escape
		clang.arc.no_objc_arc_exceptions clang.imprecise_release coro.outside.frame dbg dx.controlflow.hints dx.precise
		exclude func_sanitize heapallocsite hlsl.controlflow.hint implicit.ref irce.loop.clone irr_loop kcfi_type
		kernel_arg_access_qual kernel_arg_addr_space kernel_arg_base_type kernel_arg_name kernel_arg_type
		kernel_arg_type_qual llvm.preserve.access.index make.implicit memprof mmra nontemporal nosanitize pcsections
		prof reqd_work_group_size section_prefix srcloc stack-protector type unpredictable vcall_visibility
		vec_type_hint work_group_size_hint amdgpu.uniform amdgpu.no.fine.grained.memory amdgpu.no.remote.memory
		structurizecfg.uniform`,
	refused: `absolute_symbol callback llvm.mem.parallel_loop_access noalias.addrspace nofree`,
})

// loopPropertyTable lists the properties in !llvm.loop. A name that ends in a dot stands for all that start so.
var loopPropertyTable = newKeywordTable(map[treatment]string{
	enforced: `llvm.loop.mustprogress llvm.loop.parallel_accesses llvm.loop.vectorize.enable llvm.loop.vectorize.width`,
	harmless: `llvm.licm.disable llvm.loop.align llvm.loop.disable_nonforced llvm.loop.distribute. llvm.loop.estimated_trip_count
		llvm.loop.interleave. llvm.loop.isdistributed llvm.loop.isvectorized llvm.loop.licm_versioning. llvm.loop.peeled.
		llvm.loop.pipeline. llvm.loop.unroll. llvm.loop.unroll_and_jam. llvm.loop.unswitch. llvm.loop.vectorize.`,
})

// bundleTable lists the operand bundles of calls other than llvm.assume. LangRef
// says that one with an unknown tag cannot change what the callee does, so only these are refused.
var bundleTable = newKeywordTable(map[treatment]string{
	harmless: `convergencectrl deopt funclet gc-live gc-transition kcfi`,
	refused:  `align cfguardtarget clang.arc.attachedcall deactivation-symbol preallocated ptrauth`,
})

func (p *Program) screenAttributes(attrs ir.CallAttrs) {
	screen := func(list ir.Attrs) {
		for i := range list {
			if a := &list[i]; a.Form != ir.AttrPair && attributeTable[a.Name] == refused {
				unsupported("the attribute " + a.Name)
			}
		}
	}
	if p.mode != Every {
		return
	}
	screen(attrs.Func)
	screen(attrs.Result)
	for _, list := range attrs.Params {
		screen(list)
	}
}

func (p *Program) screenMetadata(attached ir.Metas) {
	if p.mode != Every {
		return
	}
	for _, m := range attached {
		if metadataTable[m.Key()] == refused {
			unsupported("!" + m.Key())
		}
		if m.Key() == "llvm.loop" && p.module.Node(m) != nil {
			p.screenLoop(p.module.Node(m))
		}
	}
}

func (p *Program) screenLoop(loop *ir.Node) {
	for _, property := range p.members(loop) {
		if property.Name() != "" || len(property.Fields()) == 0 || property.Fields()[0].Kind() != ir.MetaString {
			continue // the loop itself, or a source location
		}
		name := property.Fields()[0].Text()
		if strings.HasPrefix(name, "llvm.") && loopTreatment(name) == refused {
			unsupported("the loop property " + name)
		}
	}
}

func loopTreatment(name string) treatment {
	for end := len(name); end > 0; end = strings.LastIndex(name[:end-1], ".") + 1 {
		if how, listed := loopPropertyTable[name[:end]]; listed {
			return how
		}
	}
	return refused
}

func screenBundles(v *ir.Value) {
	for _, bundle := range v.Bundles() {
		if how, listed := bundleTable[bundle.Tag]; listed && how == refused {
			unsupported("the operand bundle " + bundle.Tag)
		}
	}
}

// screenDefinition refuses what a defined function cannot be held to.
func (p *Program) screenDefinition(f *ir.Func) {
	p.screenAttributes(f.CallAttrs())
	p.screenMetadata(f.Attachments())
	if p.mode == Every && f.CallAttrs().Func.Has("allockind") { // LLVM may drop its calls, with all that they do
		unsupported("allockind on a defined function")
	}
}

// screenSpeculation refuses a function from which one can be reached that is speculatable and
// might not be safe. LLVM may run that where the source does not, so no run can check it.
func (p *Program) screenSpeculation(entry *ir.Func) {
	if p.mode != Every {
		return
	}
	if p.risky == nil {
		p.risky = p.findRiskySpeculation()
	}
	if name := p.risky[entry.Name()]; name != "" {
		unsupported("speculatable on @" + name + ", which may have effects or undefined behaviour")
	}
}

// findRiskySpeculation maps each function that can reach such a one to its name.
func (p *Program) findRiskySpeculation() map[string]string {
	risky := map[string]string{}
	var found []string
	for _, f := range p.module.Funcs() {
		if !f.IsDecl() && f.CallAttrs().Func.Has("speculatable") && !isPlainArithmetic(f) {
			found = append(found, f.Name())
		}
	}
	if found == nil {
		return risky
	}
	users := map[string][]string{}
	for _, f := range p.module.Funcs() {
		eachGlobalIn(f, func(name string) { users[name] = append(users[name], f.Name()) })
	}
	for _, name := range found {
		for open := slices.Clone(users[name]); len(open) > 0; open = open[1:] {
			if risky[open[0]] == "" {
				risky[open[0]] = name
				open = append(open, users[open[0]]...)
			}
		}
	}
	return risky
}

// isPlainArithmetic reports whether a function is safe on any arguments.
func isPlainArithmetic(f *ir.Func) bool {
	attrs := f.CallAttrs()
	demands := func(list ir.Attrs) bool { return list.Has("noundef", "dereferenceable", "dereferenceable_or_null") }
	if demands(attrs.Result) || slices.ContainsFunc(attrs.Params, demands) {
		return false
	}
	for v := range f.Instrs() {
		op := v.Op()
		computes := op >= ir.OpAdd && op <= ir.OpGEP && !op.IsDivision()
		if !computes && op != ir.OpRet && op != ir.OpDebug {
			return false
		}
	}
	return true
}
