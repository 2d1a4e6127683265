package verify

import (
	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/internal/keyword"
)

var exclusive = [][2]string{
	{"noinline", "alwaysinline"}, {"optnone", "optsize"}, {"optnone", "minsize"},
	{"zeroext", "signext"}, {"sret", "returned"}, {"sret", "byval"},
}

func (c *checker) callAttributes(attrs ir.CallAttrs, signature *ir.Type, values []*ir.Value) {
	result := signature.Result()
	c.attributes(attrs.Func, keyword.Func, nil)
	c.attributes(attrs.Result, keyword.Result, result)
	returned := 0
	for i, list := range attrs.Params {
		if len(list) == 0 {
			continue
		}
		c.need(i < len(values), "there are attributes for a parameter that does not exist")
		t := values[i].Type()
		c.attributes(list, keyword.Param, t)
		c.need(i < 2 || i >= len(signature.Params()) || !list.Has("sret"), "sret belongs on the first or second parameter")
		if list.Has("returned") {
			returned++
			c.need(returned == 1 && (t.Erased() == result.Erased() || t.IsVector() && t.Bits() == result.Bits()),
				"returned belongs on one parameter, of the result's type")
		}
	}
}

var placeNames = map[keyword.Place]string{keyword.Func: "a function", keyword.Param: "a parameter", keyword.Result: "a result"}

func (c *checker) attributes(list ir.Attrs, place keyword.Place, t *ir.Type) {
	for _, a := range list {
		if a.Form == ir.AttrPair {
			continue
		}
		rule, known := keyword.Attribute(a.Name)
		if !known {
			continue
		}
		if rule.Place&place == 0 {
			c.fail("%s is not an attribute of %s", a.Name, placeNames[place])
		}
		if t == nil {
			continue
		}
		if !describes(rule.Subject, t) || a.Name == "range" && a.Type != t.Scalar() {
			c.prefer(attributeTypes, false, "the attribute "+a.Name+" does not fit the type")
		}
		if a.Type != nil && t.IsPointer() {
			c.pointsTo(t, a.Type)
		}
	}
	for _, pair := range exclusive {
		if len(list) > 1 && list.Has(pair[0]) && list.Has(pair[1]) {
			c.fail("%s and %s exclude each other", pair[0], pair[1])
		}
	}
}

func describes(subject keyword.Subject, t *ir.Type) bool {
	switch subject {
	case keyword.Integers:
		return t.Scalar().IsInt()
	case keyword.Pointers:
		return t.Scalar().IsPointer()
	case keyword.Floats:
		return isFloatLike(t)
	}
	return t != ir.Void
}
