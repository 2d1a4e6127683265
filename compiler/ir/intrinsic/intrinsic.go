// Package intrinsic is the table of LLVM's target-independent intrinsics.
//
// A row says what an intrinsic is called, what it takes, which releases have it
// and whether a generated program may call it. It does not say what it computes:
// the interpreter and the embedded compiler each have arithmetic of their own.
// The llvm.dbg intrinsics have no rows, as they are another spelling of debug records.
package intrinsic

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Row describes one intrinsic. Rows are shared, and must not be changed.
type Row struct {
	// Name is the newest spelling, as [ir.IntrinsicBase] gives it.
	Name string
	// Signature is equal for rows that take and give the same types. Its notation may change.
	Signature string
	// Since is the first release for which it may be written, or zero for all.
	Since ir.Dialect
	// Pure says that it only computes a value from its operands, and is defined for all of them.
	Pure bool
	// Lanewise says that each lane of the result comes from that lane of the operands.
	Lanewise bool

	// Family names the operations among which the generator draws it, if it does.
	Family string
	// Guarded says that a generated program must take care over its operands or its result.
	Guarded bool
	// Rare says that small targets lack it.
	Rare bool
	// CompiledSince is the release from which backends can select it, and GPUSince
	// the one from which AMDGPU's lowering of it is exact.
	CompiledSince, GPUSince ir.Dialect

	rule  func(call *ir.Value) error // what the signature cannot say
	older []spelling                 // oldest first
	forms []form                     // of older, and then of the row itself
}

// spelling is how releases before one wrote an intrinsic.
type spelling struct {
	before    ir.Dialect
	prefix    string // of the name
	signature string // or empty for the row's
}

// form is a spelling that is ready for use.
type form struct {
	before ir.Dialect
	name   string
	signature
}

var rows, byName = index(slices.Concat(integers, floats, vectors, predicated, constrained, memory, hints))

func index(groups []group) (rows []*Row, byName map[string]*Row) {
	byName = map[string]*Row{}
	for _, g := range groups {
		for name := range strings.FieldsSeq(g.names) {
			r := g.row
			r.Name, r.Signature = g.prefix+name, g.signature
			for _, old := range append(slices.Clip(r.older), spelling{}) {
				if old.signature == "" {
					old.signature = r.Signature
				}
				r.forms = append(r.forms, form{old.before, old.prefix + r.Name, parseSignature(old.signature)})
				byName[old.prefix+r.Name] = &r
			}
			rows = append(rows, &r)
		}
	}
	return rows, byName
}

// All yields every row, in a fixed order.
func All() iter.Seq[*Row] { return slices.Values(rows) }

// Named returns the row with this [ir.IntrinsicBase] in any release, or nil.
func Named(base string) *Row { return byName[base] }

// ErrType refuses a call whose types are not the intrinsic's.
var ErrType = errors.New("the intrinsic cannot have this type")

var errLiteral = errors.New("this operand of the intrinsic must be a literal")

// Check returns why no release that has the intrinsic accepts this call of it, or nil.
func (r *Row) Check(call *ir.Value) error {
	refusal := ErrType
	args := call.CallArgs()
	for i := range r.forms {
		f := &r.forms[i]
		if !f.matches(call.Type(), args, r.Lanewise) {
			continue
		}
		if !f.hasLiterals(args) {
			refusal = errLiteral
			continue
		}
		if r.rule == nil {
			return nil
		}
		return r.rule(call)
	}
	return refusal
}

// IsLiteral reports whether some release wants a literal as argument i of this call.
func (r *Row) IsLiteral(call *ir.Value, i int) bool {
	return slices.ContainsFunc(r.forms, func(f form) bool {
		return len(f.params) == len(call.CallArgs()) && i < len(f.params) && f.params[i].literal
	})
}

// Call returns a call under the name that a release gives it, and declares the
// function if the module lacks it. The arguments must be those of that release.
func (r *Row) Call(m *ir.Module, d ir.Dialect, result *ir.Type, args ...*ir.Value) *ir.Value {
	f := r.formOf(d)
	types := f.bind(result, args)
	overloads := make([]*ir.Type, 0, 4)
	for _, variable := range f.overloads {
		if t := types[variable]; t != nil { // or else the call is wrong, and the verifier will say so
			overloads = append(overloads, t)
		}
	}
	return m.CallIntrinsic(f.name, overloads, result, args...)
}

func (r *Row) formOf(d ir.Dialect) *form {
	at := slices.IndexFunc(r.forms, func(f form) bool { return f.before == 0 || max(d, ir.OldestDialect) < f.before })
	return &r.forms[at]
}
