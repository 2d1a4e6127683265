package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file adds attributes and metadata to a finished program, at a guess. The caller runs
// it, and weakens each promise until it holds (see [Program.Promised]). So a guess is bold: a
// range of one number comes out as just the numbers that were seen there.

// annotations are the kinds of promise and hint. Each adds to one function.
var annotations = []struct {
	name     string
	annotate func(g *generator, f *ir.Func)
}{
	{"value-promises", (*generator).promiseValues}, {"effect-promises", (*generator).promiseEffects},
	{"tbaa", (*generator).promiseTypes}, {"alias-scopes", (*generator).promiseScopes}, {"profile", (*generator).addProfile},
	{"instrumentation", (*generator).askForInstrumentation},
}

func (g *generator) annotate() {
	for _, kind := range annotations {
		if !g.oneIn(4) || !g.uses(kind.name) {
			continue
		}
		g.promised = true
		for _, f := range g.module.Funcs() {
			if !f.IsDecl() {
				kind.annotate(g, f)
			}
		}
	}
}

// guessRange returns a first number and a limit.
func (g *generator) guessRange(t *ir.Type) (least, limit int64) {
	sign := int64(-1) << (t.Bits() - 1)
	bounds := oneOf(g.Choices, [2]int64{0, 1}, [2]int64{0, 1}, [2]int64{1, 0}, [2]int64{0, sign}, [2]int64{0, int64(t.Bits()) + 1})
	return bounds[0], bounds[1]
}

func hasRanges(t *ir.Type) bool { return t.IsInt() && t.Bits() >= 4 && t.Bits() <= 64 }

// guessAttrs adds to what a list says of a value.
func (g *generator) guessAttrs(t *ir.Type, list ir.Attrs, odds int) ir.Attrs {
	if t == ir.Void || t == ir.Token || t.Kind() == ir.KindMetadata || t.HoldsScalable() || list.Has("byval", "sret") {
		return list
	}
	guesses := words("noundef")
	switch lane := t.Scalar(); {
	case t.IsPointer():
		size := numberAttr(oneOf(g.Choices, "dereferenceable", "dereferenceable_or_null"), 64)
		guesses = append(append(guesses, ir.Attr{Name: "nonnull"}, size), alignAttr(16)...)
	case hasRanges(lane) && g.config.Dialect >= rangeSince:
		least, limit := g.guessRange(lane)
		guesses = append(guesses, rangeAttr(lane, least, limit))
	case lane.IsFloat() && g.config.Dialect >= noFPClassSince:
		const nans, infinities, all = 3, 516, 1023
		guesses = append(guesses, numberAttr("nofpclass", oneOf[uint64](g.Choices, nans, nans|infinities, all)))
	}
	list = slices.Clip(list)
	for _, guess := range guesses {
		if !list.Has(guess.Name) && g.oneIn(odds+1) {
			list = append(list, guess)
		}
	}
	return list
}

func (g *generator) guessCallAttrs(attrs ir.CallAttrs, result *ir.Type, args []*ir.Value, odds int) ir.CallAttrs {
	params := make([]ir.Attrs, len(args))
	for i, arg := range args {
		if params[i] = attrs.Param(i); !arg.IsConst() || arg.Op() == ir.OpGlobal { // a literal may be an immarg
			params[i] = g.guessAttrs(arg.Type(), params[i], 2*odds)
		}
	}
	attrs.Result, attrs.Params = g.guessAttrs(result, attrs.Result, odds), params
	return attrs
}

// guessOfInstruction makes each promise about once in odds+1.
func (g *generator) guessOfInstruction(v *ir.Value, odds int) {
	guess := func(kind string, fields ...ir.Meta) {
		if g.oneIn(odds + 1) {
			attach(v, kind, tuple(fields...))
		}
	}
	t := v.Type()
	if hasRanges(t) && (v.Op() == ir.OpLoad || v.Op().IsCall() && g.config.Dialect < rangeSince) {
		least, limit := g.guessRange(t)
		guess("range", metaInt(t, least), metaInt(t, limit))
	}
	switch {
	case v.Op().IsCall() && !slices.Contains(unpromising, v.Intrinsic()):
		v.SetCallAttrs(g.guessCallAttrs(v.CallAttrs(), t, v.CallArgs(), odds))
		if v.Op() == ir.OpCall && v.Intrinsic() == "" && g.oneIn(odds+2) && !slices.ContainsFunc(v.CallArgs(), isStackAddress) {
			v.SetFlags(v.Flags() | ir.Tail)
		}
	case v.Op() != ir.OpLoad && v.Op() != ir.OpStore || v.Flags().Has(ir.Atomic) || v.Arg(0).Type().HoldsScalable() || t.HoldsScalable():
	case g.oneIn(4 * odds):
		v.SetAlign(max(v.Align(), 16))
	case v.Op() == ir.OpStore:
	case t.IsPointer():
		guess("nonnull")
		guess("align", metaInt(ir.I64, 16))
		guess(oneOf(g.Choices, "dereferenceable", "dereferenceable_or_null"), metaInt(ir.I64, 64))
		fallthrough
	default:
		guess("noundef")
	}
}

// unpromising are the intrinsics whose pointers are markers, and need not lead to live memory.
var unpromising = []string{"lifetime.start", "lifetime.end", "stacksave", "stackrestore", "assume", guardIntrinsic, "type.test"}

func isStackAddress(v *ir.Value) bool { return v.Type().IsPointer() && objectOf(v).Op() == ir.OpAlloca }

func (g *generator) promiseValues(f *ir.Func) {
	odds := oneOf(g.Choices, 1, 2, 5)
	f.SetCallAttrs(g.guessCallAttrs(f.CallAttrs(), f.Result(), f.Params(), odds))
	for v := range f.Instrs() {
		if !g.guarded[v] {
			g.guessOfInstruction(v, odds)
		}
	}
}

// effect is what a function seems to do with some memory.
type effect uint8

const (
	reads effect = 1 << iota
	writes
	captures
)

// effectsOf looks at a function, and returns its effects by object: a parameter, or nil for all else but its own stack.
func effectsOf(f *ir.Func) map[*ir.Value]effect {
	effects := map[*ir.Value]effect{}
	for v := range f.Instrs() {
		if v.Op().IsCall() && v.Intrinsic() == "" || v.Flags().Has(ir.Volatile) {
			effects[nil] |= reads | writes
		}
		for i, arg := range v.Args() {
			if !arg.Type().IsPointer() || v.Op().IsCall() && i == 0 {
				continue
			}
			object, does := objectOf(arg), reads|writes|captures
			switch {
			case object.Op() == ir.OpAlloca || v.Op() == ir.OpGEP || v.Op() == ir.OpBitCast:
				continue
			case v.Op() == ir.OpLoad:
				does = reads
			case v.Op() == ir.OpStore && i == 1:
				does = writes
			}
			if object.Op() != ir.OpParam {
				object = nil
			}
			effects[object] |= does
		}
	}
	return effects
}

// memoryOf has the memory attribute for the effects on the parameters, and on the rest.
var memoryOf = map[[2]effect]string{
	{0, 0}: "none", {reads, 0}: "argmem: read", {writes, 0}: "argmem: write", {reads | writes, 0}: "argmem: readwrite",
	{0, reads}: "read", {reads, reads}: "read", {writes, reads}: "read, argmem: readwrite", {reads | writes, reads}: "read, argmem: readwrite",
	{0, writes}: "write", {writes, writes}: "write",
}

var accessOf = map[effect]string{0: "readnone", reads: "readonly", writes: "writeonly"}

func (g *generator) promiseEffects(f *ir.Func) {
	attrs, effects := f.CallAttrs(), effectsOf(f)
	params := make([]ir.Attrs, len(f.Params()))
	var onParams effect
	for i, param := range f.Params() {
		does := effects[param]
		if params[i], onParams = slices.Clip(attrs.Param(i)), onParams|does; !param.Type().IsPointer() || params[i].Has("byval", "sret") {
			continue
		}
		if does&captures == 0 && g.oneIn(2) {
			params[i] = append(params[i], g.noCapture())
		}
		if access, has := accessOf[does]; has && g.oneIn(2) {
			params[i] = append(params[i], ir.Attr{Name: access})
		}
		if !params[i].Has("noalias") && g.oneIn(4) {
			params[i] = append(params[i], ir.Attr{Name: "noalias"})
		}
	}
	attrs.Params, attrs.Func = params, slices.Clip(attrs.Func)
	if memory, has := memoryOf[[2]effect{onParams &^ captures, effects[nil] &^ captures}]; has && g.oneIn(2) {
		attrs.Func = append(attrs.Func, g.memoryAttrs(memory)...)
	}
	for _, name := range []string{"nounwind", "willreturn", "mustprogress", "norecurse", "nofree", "nosync"} {
		if g.oneIn(3) {
			attrs.Func = append(attrs.Func, ir.Attr{Name: name})
		}
	}
	f.SetCallAttrs(attrs)
}

// accessed returns the pointer and the type of a load or a store, or nil.
func accessed(v *ir.Value) (pointer *ir.Value, t *ir.Type) {
	switch v.Op() {
	case ir.OpLoad:
		return v.Arg(0), v.Type()
	case ir.OpStore:
		return v.Arg(1), v.Arg(0).Type()
	}
	return nil, nil
}

// tbaaType returns the node of a type, in which a byte may alias anything.
func (g *generator) tbaaType(t *ir.Type) ir.Meta {
	zero := metaInt(ir.I64, 0)
	anything := tuple(metaText("char"), tuple(metaText("types")), zero)
	switch {
	case t.IsPointer():
		return tuple(metaText("pointer"), anything, zero)
	case t.Kind() == ir.KindStruct:
		fields := []ir.Meta{metaText(t.Erased().String())}
		for i, member := range t.Fields() {
			fields = append(fields, g.tbaaType(member), metaInt(ir.I64, int64(g.layout.Offset(t, i))))
		}
		return tuple(fields...)
	case t == ir.I8 || t.Len() > 0:
		return anything
	}
	return tuple(metaText(t.String()), anything, zero)
}

// promiseTypes tags the members of structs, and the other accesses that have the type of an object's first.
func (g *generator) promiseTypes(f *ir.Func) {
	first := map[*ir.Value]*ir.Type{}
	for v := range f.Instrs() {
		pointer, t := accessed(v)
		if pointer == nil || t.Len() > 0 {
			continue
		}
		base, offset, object := t, uint64(0), objectOf(pointer)
		if first[object] == nil {
			first[object] = t
		}
		if pointer.Op() == ir.OpGEP && pointer.ElemType().Kind() == ir.KindStruct && len(pointer.Args()) == 3 {
			base, offset = pointer.ElemType(), g.layout.Offset(pointer.ElemType(), int(pointer.Arg(2).Int()))
			if base.Member(int(pointer.Arg(2).Int())) != t {
				continue
			}
		} else if first[object] != t {
			continue
		}
		attach(v, "tbaa", tuple(g.tbaaType(base), g.tbaaType(t), metaInt(ir.I64, int64(offset))))
	}
}

// promiseScopes says that some of a function's objects do not overlap, as inlining leaves of restrict.
func (g *generator) promiseScopes(f *ir.Func) {
	const mostScopes = 3
	var objects []*ir.Value
	var scopes []ir.Meta
	for _, param := range f.Params() {
		if param.Type().IsPointer() && len(objects) < mostScopes && !g.oneIn(4) {
			objects, scopes = append(objects, param), append(scopes, tuple(metaText(f.Name()+"."+param.Name()), tuple(metaText(f.Name()))))
		}
	}
	for v := range f.Instrs() {
		pointer, _ := accessed(v)
		if pointer == nil || len(objects) < 2 {
			continue
		}
		if i := slices.Index(objects, objectOf(pointer)); i >= 0 && !g.oneIn(8) {
			attach(v, "alias.scope", tuple(scopes[i]))
			attach(v, "noalias", tuple(slices.Delete(slices.Clone(scopes), i, i+1)...))
		}
	}
}

// addProfile gives counts that need not be true.
func (g *generator) addProfile(f *ir.Func) {
	count := func(t *ir.Type) ir.Meta {
		return metaInt(t, oneOf[int64](g.Choices, 1, 2000, 0, 1, 2000, int64(g.below(100))))
	}
	if g.oneIn(2) {
		f.SetAttachments(ir.Metas{tuple(metaText("function_entry_count"), count(ir.I64)).WithKey("prof")})
	}
	for v := range f.Instrs() {
		ways := len(v.Blocks())
		if v.Op() == ir.OpSelect && !v.Arg(0).Type().IsVector() {
			ways = 2
		}
		if ways < 2 || v.Op() == ir.OpPhi || g.oneIn(4) {
			continue
		}
		fields := []ir.Meta{metaText("branch_weights")}
		for range ways {
			fields = append(fields, count(ir.I32))
		}
		attach(v, "prof", tuple(fields...))
	}
}
