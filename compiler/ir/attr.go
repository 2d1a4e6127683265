package ir

import (
	"slices"
	"strconv"
)

// AttrForm says how an attribute is written.
type AttrForm uint8

// The forms of attributes.
const (
	AttrBare   AttrForm = iota // nounwind
	AttrParens                 // memory(read), byval(i32), range(i8 0, 4)
	AttrNumber                 // align 4
	AttrText                   // section "name"
	AttrPair                   // "key"="value"
)

// Attr is an attribute, or any other keyword with arguments, such as a linkage
// or an atomic ordering. Names that this package has never heard of survive.
type Attr struct {
	Name  string
	Form  AttrForm
	Type  *Type  // a leading type argument
	Value string // the other arguments; as written if in parentheses
}

// Uint returns the attribute's argument as a number, or zero.
func (a Attr) Uint() uint64 {
	n, _ := strconv.ParseUint(a.Value, 10, 64)
	return n
}

// Attrs is an ordered, immutable list of attributes.
type Attrs []Attr

// Get returns the keyword attribute with this name.
func (list Attrs) Get(name string) (Attr, bool) { return list.find(name, false) }

// Pair returns the string attribute with this key.
func (list Attrs) Pair(key string) (Attr, bool) { return list.find(key, true) }

func (list Attrs) find(name string, pair bool) (Attr, bool) {
	for i := range list {
		if a := &list[i]; a.Name == name && (a.Form == AttrPair) == pair {
			return *a, true
		}
	}
	return Attr{}, false
}

// Has reports whether the list has any of these keyword attributes.
func (list Attrs) Has(names ...string) bool {
	for i := range list {
		if list[i].Form != AttrPair && slices.Contains(names, list[i].Name) {
			return true
		}
	}
	return false
}

// Without returns the list less the attributes with these names.
func (list Attrs) Without(names ...string) Attrs {
	return slices.DeleteFunc(slices.Clone(list), func(a Attr) bool { return slices.Contains(names, a.Name) })
}

// CallAttrs holds what a function and a call to it both declare.
type CallAttrs struct {
	Conv   string // the calling convention as written, such as "fastcc" or "cc 10"
	Result Attrs
	Params []Attrs // may be shorter than the parameter list
	Func   Attrs
}

// Param returns the attributes of parameter i.
func (c CallAttrs) Param(i int) Attrs {
	if i < len(c.Params) {
		return c.Params[i]
	}
	return nil
}

// Bundle is an operand bundle. Its Len operands follow those of the bundles
// before it, after the call's arguments.
type Bundle struct {
	Tag string
	Len int
}
