package intrinsic

import (
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// A signature is the result and then the parameters, with spaces between them.
// "bool(F) F #i32" takes floats and a literal i32, and gives an i1 for each float.
//
// A capital is a type on which the intrinsic is overloaded. It is the same type
// wherever it stands, and a call's name ends in these types, in the order in which
// they first stand alone or as a field.
//
//	I J    integers, scalar or vector     N M    a scalar integer
//	F G    floats, scalar or vector       S      a scalar float
//	V W X  a vector                       T      anything
//	P Q    a scalar pointer               R      pointers, scalar or vector
//
// Other types follow from those, or are fixed:
//
//	lane(V)   the lane of a vector        bool(I)   i1 in the shape of I
//	part3(V)  a third of a vector         mask(V)   the same, but only for a vector
//	{A,B}     a struct                    ptr       any scalar pointer
//	i32, double, void, metadata           ...       any further arguments
//	rounding, exceptions, predicate       metadata that is such a string
//
// A # marks an operand that must be a literal.
type signature struct {
	result    pattern
	params    []pattern
	variadic  bool
	overloads []int // variables
}

type pattern struct {
	kind     patternKind
	variable int    // an index into variables
	parts    int    // of a part
	name     string // of a fixed type
	fixed    *ir.Type
	fields   []pattern
	literal  bool
}

type patternKind uint8

const (
	fixedType patternKind = iota
	anyPointer
	overloaded
	laneOf
	boolOf
	maskOf
	partOf
	structOf
)

const variables = "IJNMFGSVWXTPQR"

// binding holds the type of each variable.
type binding [len(variables)]*ir.Type

var (
	fixedTypes = map[string]*ir.Type{
		"void": ir.Void, "i1": ir.I1, "i8": ir.I8, "i16": ir.I16, "i32": ir.I32, "i64": ir.I64, "double": ir.Double,
		"metadata": ir.Metadata, "rounding": ir.Metadata, "exceptions": ir.Metadata, "predicate": ir.Metadata,
	}
	derivedKinds = map[string]patternKind{"lane": laneOf, "bool": boolOf, "mask": maskOf}
)

func parseSignature(text string) (s signature) {
	text, s.variadic = strings.CutSuffix(text, " ...")
	var all []pattern
	for word := range strings.FieldsSeq(text) {
		p := parsePattern(word)
		for _, part := range append([]pattern{p}, p.fields...) {
			if part.kind == overloaded && !slices.Contains(s.overloads, part.variable) {
				s.overloads = append(s.overloads, part.variable)
			}
		}
		all = append(all, p)
	}
	s.result, s.params = all[0], all[1:]
	return s
}

// parsePattern panics at a mistake, as the signatures are our own.
func parsePattern(word string) (p pattern) {
	word, p.literal = strings.CutPrefix(word, "#")
	function, argument, _ := strings.Cut(strings.TrimSuffix(word, ")"), "(")
	switch {
	case word == "ptr":
		p.kind = anyPointer
	case fixedTypes[word] != nil:
		p.name, p.fixed = word, fixedTypes[word]
	case word[0] == '{':
		p.kind = structOf
		for field := range strings.SplitSeq(strings.Trim(word, "{}"), ",") {
			p.fields = append(p.fields, parsePattern(field))
		}
	case len(word) == 1:
		p.kind, p.variable = overloaded, strings.Index(variables, word)
	case derivedKinds[function] != 0:
		p.kind, p.variable = derivedKinds[function], strings.Index(variables, argument)
	default:
		p.kind, p.variable = partOf, strings.Index(variables, argument)
		p.parts, _ = strconv.Atoi(strings.TrimPrefix(function, "part"))
	}
	if p.variable < 0 || p.kind == partOf && p.parts == 0 {
		panic("intrinsic: bad pattern " + word)
	}
	return p
}

// bind gives each variable the type at its first place in a call.
func (s *signature) bind(result *ir.Type, args []*ir.Value) (types binding) {
	s.result.bind(result, &types)
	for i := range min(len(args), len(s.params)) {
		s.params[i].bind(args[i].Type(), &types)
	}
	return types
}

func (p *pattern) bind(t *ir.Type, types *binding) {
	if p.kind == overloaded && types[p.variable] == nil {
		types[p.variable] = t
	}
	for i := range min(len(p.fields), len(t.Fields())) {
		p.fields[i].bind(t.Member(i), types)
	}
}

// matches reports whether a call has these types. If it is lanewise, all its
// variables must have one shape, but for those that are scalar by their letter.
func (s *signature) matches(result *ir.Type, args []*ir.Value, lanewise bool) bool {
	if len(args) < len(s.params) || len(args) > len(s.params) && !s.variadic {
		return false
	}
	types := s.bind(result, args)
	for _, variable := range s.overloads {
		t, letter := types[variable], variables[variable]
		if t == nil || !admits(letter, t) {
			return false
		}
		if lanewise && letter != 'N' && !sameShape(t, types[s.overloads[0]]) {
			return false
		}
	}
	for i := range s.params {
		if !s.params[i].matches(args[i].Type(), &types) {
			return false
		}
	}
	return s.result.matches(result, &types)
}

func admits(variable byte, t *ir.Type) bool {
	switch variable {
	case 'I', 'J':
		return t.Scalar().IsInt()
	case 'N', 'M':
		return t.IsInt()
	case 'F', 'G':
		return t.Scalar().IsFloat()
	case 'S':
		return t.IsFloat()
	case 'V', 'W', 'X':
		return t.IsVector()
	case 'P', 'Q':
		return t.IsPointer()
	case 'R':
		return t.Scalar().IsPointer()
	}
	return true
}

func sameShape(a, b *ir.Type) bool {
	return a.IsVector() == b.IsVector() && a.IsScalable() == b.IsScalable() && (!a.IsVector() || a.Len() == b.Len())
}

func (p *pattern) matches(t *ir.Type, types *binding) bool {
	of := types[p.variable]
	switch p.kind {
	case fixedType:
		return t == p.fixed
	case anyPointer:
		return t.IsPointer()
	case overloaded:
		return t.Erased() == of.Erased()
	case laneOf:
		return of.IsVector() && t.Erased() == of.Elem().Erased()
	case boolOf, maskOf:
		return t.Scalar() == ir.I1 && sameShape(t, of) && (p.kind == boolOf || t.IsVector())
	case partOf:
		return t.IsVector() && sameLane(t, of) && t.IsScalable() == of.IsScalable() && t.Len()*p.parts == of.Len()
	}
	if t.Kind() != ir.KindStruct || t.Len() != len(p.fields) {
		return false
	}
	for i := range p.fields {
		if !p.fields[i].matches(t.Member(i), types) {
			return false
		}
	}
	return true
}

func sameLane(a, b *ir.Type) bool { return a.Scalar().Erased() == b.Scalar().Erased() }

// hasLiterals lets an expression pass, as LLVM may fold it to a literal while it reads.
func (s *signature) hasLiterals(args []*ir.Value) bool {
	for i := range s.params {
		if arg := args[i]; s.params[i].literal && (!arg.IsConst() || arg.IsUndefOrPoison() || arg.Op() == ir.OpGlobal) {
			return false
		}
	}
	return true
}
