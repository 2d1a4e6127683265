package ir

import (
	"strconv"
	"strings"
)

// String returns the type as LLVM writes it.
func (t *Type) String() string { return string(t.Append(nil)) }

// Append appends the type as LLVM writes it.
func (t *Type) Append(dst []byte) []byte {
	switch t.kind {
	case KindInt:
		return strconv.AppendUint(append(dst, 'i'), t.n, 10)
	case KindPointer:
		return t.appendPointer(dst)
	case KindVector:
		dst = append(dst, '<')
		if t.flag {
			dst = append(dst, "vscale x "...)
		}
		return append(t.appendSequence(dst), '>')
	case KindArray:
		return append(t.appendSequence(append(dst, '[')), ']')
	case KindStruct:
		if t.named {
			return AppendName(append(dst, '%'), t.name)
		}
		return t.AppendBody(dst)
	case KindFunc:
		dst = appendTypes(append(t.elem.Append(dst), " ("...), t.fields)
		if t.flag && len(t.fields) > 0 {
			dst = append(dst, ", "...)
		}
		if t.flag {
			dst = append(dst, "..."...)
		}
		return append(dst, ')')
	case KindTarget:
		if t.n == 0 {
			return t.appendTarget(dst)
		}
	}
	return append(dst, t.name...)
}

// AppendBody appends a struct's definition, even if it has a name.
func (t *Type) AppendBody(dst []byte) []byte {
	if t.opaque {
		return append(dst, "opaque"...)
	}
	if t.flag {
		dst = append(dst, '<')
	}
	if len(t.fields) == 0 {
		dst = append(dst, "{}"...)
	} else {
		dst = append(appendTypes(append(dst, "{ "...), t.fields), " }"...)
	}
	if t.flag {
		dst = append(dst, '>')
	}
	return dst
}

func (t *Type) appendSequence(dst []byte) []byte {
	return t.elem.Append(append(strconv.AppendUint(dst, t.n, 10), " x "...))
}

func (t *Type) appendPointer(dst []byte) []byte {
	if t.elem == nil {
		dst = append(dst, "ptr"...)
	} else {
		dst = t.elem.Append(dst)
	}
	if t.n != 0 {
		dst = append(strconv.AppendUint(append(dst, " addrspace("...), t.n, 10), ')')
	}
	if t.elem != nil {
		dst = append(dst, '*')
	}
	return dst
}

func (t *Type) appendTarget(dst []byte) []byte {
	dst = AppendQuoted(append(dst, "target("...), t.name)
	for _, param := range t.fields {
		dst = param.Append(append(dst, ", "...))
	}
	for _, n := range t.ints {
		dst = strconv.AppendUint(append(dst, ", "...), n, 10)
	}
	return append(dst, ')')
}

func appendTypes(dst []byte, list []*Type) []byte {
	for i, t := range list {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = t.Append(dst)
	}
	return dst
}

// Mangled returns the type as it is spelled in an overloaded intrinsic's name.
func (t *Type) Mangled() string {
	n := strconv.FormatUint(t.n, 10)
	var fields strings.Builder
	if !t.named {
		for _, field := range t.fields {
			fields.WriteString(field.Mangled())
		}
	}
	switch {
	case t == BFloat:
		return "bf16"
	case t == PPCFP128:
		return "ppcf128"
	case t.kind == KindFloat:
		return "f" + n
	case t.kind == KindPointer && t.elem == nil:
		return "p" + n
	case t.kind == KindPointer:
		return "p" + n + t.elem.Mangled()
	case t.IsScalable():
		return "nxv" + n + t.elem.Mangled()
	case t.kind == KindVector:
		return "v" + n + t.elem.Mangled()
	case t.kind == KindArray:
		return "a" + n + t.elem.Mangled()
	case t.kind == KindTarget && t.n == 0:
		name := "t" + t.name
		for _, field := range t.fields {
			name += "_" + field.Mangled()
		}
		for _, n := range t.ints {
			name += "_" + strconv.FormatUint(n, 10)
		}
		return name + "t"
	case t.named:
		return "s_" + t.name + "s"
	case t.kind == KindStruct:
		return "sl_" + fields.String() + "s"
	}
	return t.String()
}
