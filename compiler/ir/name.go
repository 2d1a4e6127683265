package ir

import "strings"

// numberMark starts the name of something that the text only numbered. LLVM
// allows no NUL in a name, so the two cannot collide.
const numberMark = "\x00"

// NumberedName returns the name that stands for an unnamed global, type or
// block that was written with these digits.
func NumberedName(digits string) string { return numberMark + digits }

// IsUnnamed reports whether name is empty or came from [NumberedName].
func IsUnnamed(name string) bool { return name == "" || name[0] == numberMark[0] }

// AppendName appends name as LLVM writes it after a sigil.
func AppendName(dst []byte, name string) []byte {
	if digits, numbered := strings.CutPrefix(name, numberMark); numbered {
		return append(dst, digits...)
	}
	if name == "" {
		return AppendQuoted(dst, name)
	}
	for i := range len(name) {
		c := name[i]
		letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '.' || c == '_' || c == '-'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return AppendQuoted(dst, name)
		}
	}
	return append(dst, name...)
}

// AppendQuoted appends s as an LLVM string literal.
func AppendQuoted(dst []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	dst = append(dst, '"')
	for i := range len(s) {
		if c := s[i]; c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else {
			dst = append(dst, '\\', hex[c>>4], hex[c&15])
		}
	}
	return append(dst, '"')
}
