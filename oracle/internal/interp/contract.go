package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// contract is what attributes promise about a call as a whole. This file reads
// it from the attributes; guard.go holds a call to it.
type contract struct {
	conduct
	deniedArgs  access // through pointers based on the arguments
	deniedOther access
	tail        bool  // the caller has allocas, which the callee leaves alone
	allocSize   []int // the parameters whose product is the size of the result's object
	params      []paramTerms
}

// conduct is a set of the promises that need no watch on memory.
type conduct uint16

const (
	willReturn conduct = 1 << iota
	mustProgress
	noSync
	noFree
	noRecurse
	noHiddenReads // of what LangRef calls inaccessible memory
	noHiddenWrites

	noUnwind
	noReturn
	noNewPoison
	freshResult

	// inherited are those that bind the calls inside a call too.
	inherited = noUnwind - 1
)

var conducts = map[string]conduct{
	"willreturn": willReturn, "mustprogress": mustProgress, "nosync": noSync, "nofree": noFree, "norecurse": noRecurse,
	"nounwind": noUnwind, "noreturn": noReturn, "nocreateundeforpoison": noNewPoison,
}

type paramTerms struct {
	index        int
	denied       access
	kept         captureLimit // on the copies that outlive the call
	handedBack   captureLimit // on the copy that is returned
	noAlias      bool
	noFree       bool
	returned     bool
	deadOnReturn bool
	deadOnUnwind bool
	initializes  string // pairs of offsets, as written
	writable     uint64 // bytes
	byValue      bool
	size, align  uint64 // of the copy made for byval
	isPointer    bool
	pointerWidth int
}

// captureLimit is the part of a pointer that may not be captured.
type captureLimit struct {
	address bool
	denied  access
}

var noCapture = captureLimit{true, reads | writes}

func (l captureLimit) and(other captureLimit) captureLimit {
	return captureLimit{l.address || other.address, l.denied | other.denied}
}

// allowing lifts the limit for one component of captures(...).
func (l captureLimit) allowing(component string) captureLimit {
	switch component {
	case "address":
		l.address = false
	case "provenance":
		l.denied = 0
	case "read_provenance":
		l.denied &^= reads
	}
	return l
}

func parseCaptures(list string) (kept, handedBack captureLimit) {
	kept, handedBack = noCapture, noCapture
	onlyReturned := false
	for component := range strings.SplitSeq(list, ",") {
		component, located := strings.CutPrefix(strings.TrimSpace(component), "ret:")
		component, onlyReturned = strings.TrimSpace(component), onlyReturned || located
		handedBack = handedBack.allowing(component)
		if !onlyReturned {
			kept = kept.allowing(component)
		}
	}
	return kept, handedBack
}

// The keywords that speak of what a call accesses, and of what it captures.
const (
	memoryKeywords  = "memory readnone readonly writeonly argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly"
	captureKeywords = "captures nocapture"
)

var denials = map[string]access{"readnone": reads | writes, "readonly": writes, "writeonly": reads}

var memoryDenials = map[string]access{"none": reads | writes, "read": writes, "write": reads}

// olderMemory spells the attributes that memory(...) replaced.
var olderMemory = map[string]string{
	"readnone": "none", "readonly": "read", "writeonly": "write", "argmemonly": "argmem: readwrite",
	"inaccessiblememonly": "inaccessiblemem: readwrite", "inaccessiblemem_or_argmemonly": "argmem: readwrite, inaccessiblemem: readwrite",
}

func (c *contract) addMemory(effects string) {
	args, hidden, other := reads|writes, reads|writes, reads|writes
	for effect := range strings.SplitSeq(effects, ",") {
		location, kind, located := strings.Cut(strings.TrimSpace(effect), ":")
		switch denied := memoryDenials[strings.TrimSpace(kind)]; {
		case !located: // the default, which comes first
			other = memoryDenials[location]
			args, hidden = other, other
		case location == "argmem":
			args = denied
		case location == "inaccessiblemem":
			hidden = denied
		}
	}
	c.deniedArgs |= args
	c.deniedOther |= other
	if hidden&reads != 0 {
		c.conduct |= noHiddenReads
	}
	if hidden&writes != 0 {
		c.conduct |= noHiddenWrites
	}
}

// contractOf returns nil if the attributes promise nothing that is checked.
func (p *Program) contractOf(attrs ir.CallAttrs, values []*ir.Value, tail bool) *contract {
	c := contract{tail: tail}
	for _, a := range attrs.Func {
		switch {
		case a.Form == ir.AttrPair:
		case a.Name == "memory":
			c.addMemory(a.Value)
		case olderMemory[a.Name] != "":
			c.addMemory(olderMemory[a.Name])
		case a.Name == "allocsize":
			for _, index := range integersIn(a.Value) {
				c.allocSize = append(c.allocSize, int(index))
			}
		default:
			c.conduct |= conducts[a.Name]
		}
	}
	if attrs.Result.Has("noalias") {
		c.conduct |= freshResult
	}
	restricts := c.deniedArgs|c.deniedOther != 0
	for i, v := range values {
		terms := p.termsOf(attrs.Param(i), v.Type())
		if terms != (paramTerms{}) || restricts && v.Type().Scalar().IsPointer() {
			terms.index, terms.isPointer = i, v.Type().Scalar().IsPointer()
			c.params = append(c.params, terms)
		}
	}
	if c.conduct == 0 && c.allocSize == nil && !c.needsGuard() {
		return nil
	}
	return new(c)
}

func (c *contract) needsGuard() bool {
	return c.deniedArgs|c.deniedOther != 0 || c.params != nil || c.tail
}

// integersIn returns the decimal numbers in an attribute's text.
func integersIn(text string) (numbers []int64) {
	for _, digits := range strings.FieldsFunc(text, func(r rune) bool { return r != '-' && (r < '0' || r > '9') }) {
		n, _ := strconv.ParseInt(digits, 10, 64)
		numbers = append(numbers, n)
	}
	return numbers
}

func (p *Program) termsOf(attrs ir.Attrs, t *ir.Type) (terms paramTerms) {
	for _, a := range attrs {
		if a.Form == ir.AttrPair {
			continue
		}
		switch a.Name {
		case "readnone", "readonly", "writeonly":
			terms.denied |= denials[a.Name]
		case "noalias":
			terms.noAlias = true
		case "nocapture", "captures":
			kept, handedBack := parseCaptures(a.Value)
			terms.kept, terms.handedBack = terms.kept.and(kept), terms.handedBack.and(handedBack)
		case "nofree":
			terms.noFree = true
		case "returned":
			terms.returned = true
		case "dead_on_return":
			terms.deadOnReturn, terms.deadOnUnwind = true, true
		case "dead_on_unwind":
			terms.deadOnUnwind = true
		case "initializes":
			terms.initializes += a.Value + " "
		case "writable":
			terms.writable = p.promisedBytes(attrs)
		case "byval":
			stated, _ := attrs.Get("align")
			terms.byValue, terms.size, terms.pointerWidth = true, p.layout.Size(a.Type), p.layout.Bits(t)
			if terms.align = stated.Uint(); terms.align == 0 {
				terms.align = p.layout.Align(a.Type)
			}
		case "inalloca", "preallocated", "swifterror":
			unsupported("the attribute " + a.Name)
		}
	}
	return terms
}

var memoryTypeAttributes = []string{"sret", "byref", "byval"}

// promisedBytes returns how much memory a parameter's attributes say that it leads to, unless it is null.
func (p *Program) promisedBytes(attrs ir.Attrs) (size uint64) {
	for _, a := range attrs {
		switch {
		case a.Name == "dereferenceable" || a.Name == "dereferenceable_or_null":
			size = max(size, a.Uint())
		case a.Type != nil && a.Type.IsSized() && slices.Contains(memoryTypeAttributes, a.Name):
			size = max(size, p.layout.Size(a.Type))
		}
	}
	return size
}
