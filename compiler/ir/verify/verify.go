// Package verify checks that a module is valid LLVM IR.
//
// [Module] refuses only what every release from 12 to 22 that could read the
// text refuses. A tool that edits a module wants more: that its edits keep every
// rule which the module kept, as the release is unknown. [Like] gives it that.
package verify

import (
	"fmt"

	"github.com/irsift/irsift/compiler/ir"
)

// Error is a broken rule.
type Error struct {
	Pos    ir.Pos
	Symbol string // the function or global at fault, if any
	Rule   string // the same for every breach of one rule
	Cause  string
}

func (e *Error) Error() string {
	if e.Symbol == "" {
		return e.Cause
	}
	return fmt.Sprintf("in @%s: %s", ir.AppendName(nil, e.Symbol), e.Cause)
}

// ruleSet holds rules that only some releases have, or whose breach makes LLVM
// drop the debug info with a warning.
type ruleSet uint16

const (
	pointeeTypes ruleSet = 1 << iota
	debugInfo
	listedUnits // apart, as LLVM refuses a module for it even if it lets its other debug info pass
	lifetimeOfAlloca
	amdgpuAllocaSpace
	callsMatchCallees
	attributeTypes
	resolverDefined
	threadLocalOperand
	convergence
	intrinsicContext
)

// Checker verifies modules. The zero Checker has the rules of [Module].
type Checker struct{ enforced ruleSet }

// Module returns the first broken rule as an [*Error], or nil.
func Module(m *ir.Module) error { return Checker{}.Module(m) }

// Like returns the strictest checker that accepts m, if any does.
func Like(m *ir.Module) Checker {
	c := newChecker(m, 0)
	_ = c.run(c.module) // what m breaks before the error is all that matters
	return Checker{^c.broken}
}

// Module returns the first broken rule as an [*Error], or nil.
func (k Checker) Module(m *ir.Module) error {
	c := newChecker(m, k.enforced)
	return c.run(c.module)
}

// Func checks one function of a module that is otherwise known to be valid.
func (k Checker) Func(m *ir.Module, f *ir.Func) error {
	c := newChecker(m, k.enforced)
	return c.run(func() { c.function(f) })
}

type checker struct {
	m                *ir.Module
	enforced, broken ruleSet
	symbol           string
	pos              ir.Pos

	fn    *ir.Func
	cfg   *ir.CFG
	place []int32 // by ID, one more than an instruction's index in its block
	// hasTokens says that the function has a call that gives one.
	hasTokens bool

	labels                  map[*ir.Func]map[string]*ir.Block
	aliases                 map[*ir.Global]int // the length of each one's chain; zero while it is being followed
	comdats                 map[string]bool
	scopeEnds, inliningEnds map[*ir.Node]*ir.Node
}

func newChecker(m *ir.Module, enforced ruleSet) *checker {
	if !m.Header().TypedPointers {
		enforced |= attributeTypes | resolverDefined
	}
	return &checker{m: m, enforced: enforced}
}

func (c *checker) run(check func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			broken, ours := r.(*Error)
			if !ours {
				panic(r)
			}
			err = broken
		}
	}()
	check()
	return nil
}

func (c *checker) fail(format string, args ...any) {
	panic(&Error{Pos: c.pos, Symbol: c.symbol, Rule: format, Cause: fmt.Sprintf(format, args...)})
}

func (c *checker) need(holds bool, rule string) {
	if !holds {
		panic(&Error{Pos: c.pos, Symbol: c.symbol, Rule: rule, Cause: rule})
	}
}

func (c *checker) prefer(set ruleSet, holds bool, rule string) {
	if !holds {
		c.broken |= set
		c.need(c.enforced&set == 0, rule)
	}
}

// same demands that what has type got, has type want.
func (c *checker) same(what string, got, want *ir.Type) {
	if got == want {
		return
	}
	if got.Erased() != want.Erased() || c.enforced&pointeeTypes != 0 {
		c.fail(what+" has type %s, not %s", got, want)
	}
	c.broken |= pointeeTypes
}

// pointsTo demands a pointer, and of a typed one that it points to t.
func (c *checker) pointsTo(pointer, t *ir.Type) {
	if !pointer.IsPointer() {
		c.fail("expected a pointer, not %s", pointer)
	}
	if c.m.Header().TypedPointers {
		c.same("the pointer", pointer, ir.PointerType(t, pointer.AddrSpace()))
	}
}

func (c *checker) module() {
	c.aliases = map[*ir.Global]int{}
	c.metadata()
	for _, g := range c.m.Globals() {
		c.global(g)
	}
	for _, f := range c.m.Funcs() {
		c.function(f)
	}
	c.subprogramOwners()
}
