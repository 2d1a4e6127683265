package text

import (
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// kind is a token's kind. Punctuation is its own character.
type kind byte

const (
	tEOF kind = iota
	tBad      // text is the cause
	tWord
	tLabel
	tInt
	tFloat
	tString
	tGlobal
	tLocal
	tComdat
	tMetaName
	tGroup  // #0
	tRecord // #dbg_value
	tDots
)

type token struct {
	kind     kind
	numbered bool   // a name of digits only, without quotes
	start    int    // byte offset
	text     string // without sigil, quotes or escapes
}

func (t token) pos() ir.Pos { return ir.Pos(t.start + 1) }

// name returns the token's name as package ir spells it.
func (t token) name() string {
	if t.numbered {
		return ir.NumberedName(t.text)
	}
	return t.text
}

type lexer struct {
	src     string
	at      int
	prevEnd int // where the token before tok ended
	tok     token
}

const (
	digit uint8 = 1 << iota
	wordChar
	nameChar
	hexDigit
	space
)

var classes = func() (table [256]uint8) {
	for chars, class := range map[string]uint8{
		"0123456789":   digit | hexDigit | wordChar | nameChar,
		"abcdefABCDEF": hexDigit | wordChar | nameChar,
		"ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ_": wordChar | nameChar,
		"-$.":         nameChar,
		"\n \t\r\x00": space,
	} {
		for _, c := range chars {
			table[c] = class
		}
	}
	return table
}()

func (l *lexer) span(from int, class uint8) int {
	src := l.src
	for uint(from) < uint(len(src)) && classes[src[from]]&class != 0 {
		from++
	}
	return from
}

func (l *lexer) byteAt(i int) byte {
	if i < len(l.src) {
		return l.src[i]
	}
	return 0
}

func (l *lexer) emit(k kind, from, to int) {
	l.tok.kind, l.tok.text, l.at = k, l.src[from:to], to
}

func (l *lexer) bad(cause string) { l.tok.kind, l.tok.text, l.at = tBad, cause, len(l.src) }

func (l *lexer) skipPast(end string) bool {
	n := strings.Index(l.src[l.at:], end)
	if n < 0 {
		l.at = len(l.src)
		return false
	}
	l.at += n + len(end)
	return true
}

func (l *lexer) scan() {
	l.prevEnd = l.at
	for l.at = l.span(l.at, space); l.at < len(l.src); l.at = l.span(l.at, space) {
		l.tok.start, l.tok.numbered = l.at, false
		switch c := l.src[l.at]; {
		case c == ';':
			l.skipPast("\n")
		case c == '/' && l.byteAt(l.at+1) == '*':
			if l.at += 2; !l.skipPast("*/") {
				l.bad("the comment never ends")
				return
			}
		default:
			l.scanToken(c)
			return
		}
	}
	l.tok = token{start: l.at}
}

func (l *lexer) scanToken(c byte) {
	switch c {
	case ',', '=', '(', ')', '[', ']', '{', '}', '<', '>', '*', '|', '^', ':':
		l.emit(kind(c), l.at, l.at+1)
	case '%':
		l.scanName(tLocal)
	case '@':
		l.scanName(tGlobal)
	case '!':
		l.scanMeta()
	case '#':
		if end := l.span(l.at+1, digit); end > l.at+1 {
			l.emit(tGroup, l.at+1, end)
		} else {
			l.emit(tRecord, l.at+1, l.span(l.at+1, wordChar))
		}
	case '"':
		if l.scanString(tString); l.tok.kind == tString && l.byteAt(l.at) == ':' {
			l.tok.kind = tLabel
			l.at++
			l.refuseNUL()
		}
	default:
		l.scanBare(c)
	}
}

func (l *lexer) scanMeta() {
	end := l.at + 1
	if classes[l.byteAt(end)]&digit == 0 {
		for end = l.span(end, nameChar); l.byteAt(end) == '\\'; {
			end = l.span(end+1, nameChar)
		}
	}
	if end == l.at+1 {
		l.emit('!', l.at, end)
	} else {
		l.emit(tMetaName, l.at+1, end)
	}
}

func (l *lexer) scanBare(c byte) {
	start := l.at
	word := l.span(start, wordChar)
	end := l.span(word, nameChar)
	switch {
	case end > start && l.byteAt(end) == ':':
		l.emit(tLabel, start, end)
		l.markNumbered(start, end)
		l.at++
	case classes[c]&digit != 0 || c == '-' || c == '+':
		l.scanNumber()
	case isIntType(l.src[start:end]):
		l.emit(tWord, start, l.span(start+1, digit))
	case classes[c]&wordChar != 0:
		l.emit(tWord, start, word)
	case c == '$':
		l.scanName(tComdat)
	case strings.HasPrefix(l.src[start:], "..."):
		l.emit(tDots, start, start+3)
	default:
		l.bad("unexpected character " + strconv.Quote(l.src[start:start+1]))
	}
}

func (l *lexer) markNumbered(start, end int) {
	if l.span(start, digit) == end {
		l.tok.numbered = true
		for len(l.tok.text) > 1 && l.tok.text[0] == '0' {
			l.tok.text = l.tok.text[1:]
		}
	}
}

func (l *lexer) scanName(k kind) {
	start := l.at + 1
	switch c := l.byteAt(start); {
	case c == '"':
		l.at++
		l.scanString(k)
		l.refuseNUL()
	case classes[c]&digit != 0:
		l.emit(k, start, l.span(start, digit))
		l.markNumbered(start, l.at)
	case classes[c]&nameChar != 0:
		l.emit(k, start, l.span(start, nameChar))
	default:
		l.bad("expected a name after " + l.src[l.at:start])
	}
}

func (l *lexer) refuseNUL() {
	if strings.IndexByte(l.tok.text, 0) >= 0 {
		l.bad("a name cannot hold a NUL character")
	}
}

func (l *lexer) scanNumber() {
	start := l.at
	if strings.HasPrefix(l.src[start:], "0x") {
		end := start + 2
		if strings.IndexByte("KLMHR", l.byteAt(end)) >= 0 {
			end++
		}
		l.emit(tFloat, start, l.span(end, hexDigit))
		return
	}
	end := l.span(start+1, digit)
	switch {
	case classes[l.src[end-1]]&digit == 0:
		l.bad("expected a digit after the sign")
	case l.byteAt(end) != '.':
		l.emit(tInt, start, end)
	default:
		if end = l.span(end+1, digit); l.byteAt(end)|0x20 == 'e' {
			exponent := end + 1
			if c := l.byteAt(exponent); c == '-' || c == '+' {
				exponent++
			}
			if after := l.span(exponent, digit); after > exponent {
				end = after
			}
		}
		l.emit(tFloat, start, end)
	}
}

func (l *lexer) scanString(k kind) {
	l.at++
	start := l.at
	if !l.skipPast(`"`) {
		l.bad("the string never ends")
		return
	}
	l.tok.kind, l.tok.text = k, unescape(l.src[start:l.at-1])
}

// unescape reads \\ and \XX. As in LLVM, any other backslash is itself.
func unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		switch {
		case c != '\\':
		case i+1 < len(s) && s[i+1] == '\\':
			i++
		case i+2 < len(s) && classes[s[i+1]]&classes[s[i+2]]&hexDigit != 0:
			n, _ := strconv.ParseUint(s[i+1:i+3], 16, 8)
			c, i = byte(n), i+2
		}
		out = append(out, c)
	}
	return string(out)
}

// startsTyped reports whether the first pointer type in src is a typed one.
func startsTyped(src string) bool {
	if strings.IndexByte(src, '*') < 0 {
		return false
	}
	l := lexer{src: src}
	for l.scan(); l.tok.kind != tEOF && (l.tok.kind != tWord || l.tok.text != "ptr"); l.scan() {
		if l.tok.kind == '*' {
			return true
		}
	}
	return false
}
