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
	var special byte
	for i := range len(name) {
		special |= spellings[name[i]]
	}
	if special&needsQuotes != 0 || name[0] >= '0' && name[0] <= '9' {
		return AppendQuoted(dst, name)
	}
	return append(dst, name...)
}

const (
	needsQuotes = 1 << iota
	needsEscape
)

var spellings = func() (table [256]byte) {
	for c := range table {
		switch {
		case c < ' ' || c > '~' || c == '"' || c == '\\':
			table[c] = needsQuotes | needsEscape
		case (c|0x20 < 'a' || c|0x20 > 'z') && !strings.ContainsRune("._-0123456789", rune(c)):
			table[c] = needsQuotes
		}
	}
	return table
}()

// AppendQuoted appends s as an LLVM string literal.
func AppendQuoted(dst []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	dst = append(dst, '"')
	done := 0
	for i := range len(s) {
		if c := s[i]; spellings[c]&needsEscape != 0 {
			dst, done = append(append(dst, s[done:i]...), '\\', hex[c>>4], hex[c&15]), i+1
		}
	}
	return append(append(dst, s[done:]...), '"')
}
