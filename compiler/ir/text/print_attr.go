package text

import "github.com/irsift/irsift/compiler/ir"

func (p *printer) attribute(a ir.Attr) {
	switch a.Form {
	case ir.AttrBare:
		p.str(a.Name)
	case ir.AttrNumber:
		p.str(a.Name).str(" ").str(a.Value)
	case ir.AttrText:
		p.str(a.Name).str(" ").quoted(a.Value)
	case ir.AttrPair:
		if p.quoted(a.Name); a.Value != "" {
			p.str("=").quoted(a.Value)
		}
	case ir.AttrParens:
		if p.str(a.Name).str("("); a.Type != nil {
			if p.typ(a.Type); a.Value != "" {
				p.str(" ")
			}
		}
		p.str(a.Value).str(")")
	}
}

func (p *printer) attributes(list ir.Attrs) *printer {
	for _, a := range list {
		p.str(" ").attribute(a)
	}
	return p
}

func (p *printer) callPrefix(attrs ir.CallAttrs) *printer {
	if attrs.Conv != "" {
		p.str(" ").str(attrs.Conv)
	}
	return p.attributes(attrs.Result)
}

// attrList identifies a list without reading it, as thousands of calls share one.
type attrList struct {
	first *ir.Attr
	n     int
}

// group prints function attributes as a reference to a group.
func (p *printer) group(list ir.Attrs) *printer {
	if len(list) == 0 {
		return p
	}
	key := attrList{&list[0], len(list)}
	id, ok := p.groupByList[key]
	if !ok {
		text := groupText(list)
		if id, ok = p.groupByText[text]; !ok {
			id = len(p.groups)
			p.groups, p.groupByText[text] = append(p.groups, text), id
		}
		p.groupByList[key] = id
	}
	return p.str(" #").int(id)
}

func groupText(list ir.Attrs) string {
	var p printer
	for _, a := range list {
		if p.str(" "); a.Form != ir.AttrPair && (a.Name == "align" || a.Name == "alignstack") {
			p.str(a.Name).str("=").str(a.Value)
		} else {
			p.attribute(a)
		}
	}
	return string(p.out)
}
