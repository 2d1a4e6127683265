// Package keyword lists the attributes of LLVM 12 to 22. An attribute that is
// missing here is still read and written, but never checked.
package keyword

import "strings"

// Place is a set of places where an attribute may stand.
type Place uint8

// The places of attributes.
const (
	Func Place = 1 << iota
	Param
	Result
)

// Subject says which types a parameter or result attribute can describe.
type Subject uint8

// The subjects of attributes.
const (
	AnyValue Subject = iota
	Integers
	Pointers
	Floats
)

// Rule says where an attribute is allowed.
type Rule struct {
	Place   Place
	Subject Subject
}

var rules = func() map[string]Rule {
	byName := map[string]Rule{}
	for rule, names := range map[Rule]string{
		{Func, AnyValue}: `allockind allocsize alwaysinline argmemonly builtin cold convergent
			coro_elide_safe coro_only_destroy_when_complete disable_sanitizer_instrumentation
			fn_ret_thunk_extern hot hybrid_patchable inaccessiblemem_or_argmemonly inaccessiblememonly
			inlinehint jumptable memory minsize mustprogress naked nobuiltin nocallback nocf_check
			nocreateundeforpoison nodivergencesource noduplicate noimplicitfloat noinline nomerge nonlazybind
			noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind
			null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine returns_twice
			safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
			sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread
			sanitize_type shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq
			sspstrong strictfp uwtable vscale_range willreturn`,
		{Func | Param, AnyValue}:          `nofree`,
		{Func | Param | Result, AnyValue}: `alignstack`,
		{Func | Param, Pointers}:          `preallocated readnone readonly writeonly`,
		{Func | Param | Result, Pointers}: `align`,
		{Param, AnyValue}:                 `immarg returned swiftasync swiftself`,
		{Param, Integers}:                 `allocalign`,
		{Param, Pointers}: `allocptr byref byval captures dead_on_return dead_on_unwind elementtype inalloca
			initializes nest nocapture sret swifterror writable`,
		{Param | Result, AnyValue}: `inreg noext noundef`,
		{Param | Result, Integers}: `range signext zeroext`,
		{Param | Result, Pointers}: `dereferenceable dereferenceable_or_null noalias nonnull`,
		{Param | Result, Floats}:   `nofpclass`,
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = rule
		}
	}
	return byName
}()

// Attribute returns the rule for a known attribute.
func Attribute(name string) (Rule, bool) {
	rule, ok := rules[name]
	return rule, ok
}
