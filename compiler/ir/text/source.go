// Package text reads and writes the LLVM IR text of releases 12 to 22.
//
// The parser checks what it needs to build a module: syntax, local names and
// the types written beside operands. Package verify checks the rest.
package text

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/irsift/irsift/compiler/ir"
)

// Limits on what is read.
const (
	MaxBytes = 1 << 30 // of one file
	MaxDepth = 2000    // of types, constants and metadata written inside each other
)

// A vector's limits are far above what a backend can compile. LLVM reads 2^32 lanes,
// and a pass that spelled out so many would take all the memory there is.
const maxLanes, maxVectorBits = 1 << 16, 1 << 24

// Source is a named text.
type Source struct {
	Name string
	Text string
}

// Read reads a text as editors save it: it honours a byte order mark, and
// makes CRLF a newline. It is quickest if r has a Size, as an [io.SectionReader] does.
func Read(name string, r io.Reader) (Source, error) {
	const usualPiece = 1 << 20
	tooLarge := fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxBytes>>20)
	size := int64(usualPiece)
	if sized, ok := r.(interface{ Size() int64 }); ok {
		if size = sized.Size() + 1; size > MaxBytes+1 {
			return Source{}, tooLarge
		}
	}
	// One buffer that grew would leave several times the text as garbage.
	var pieces []string
	decoded := transform.NewReader(r, xunicode.BOMOverride(transform.Nop))
	for total := 0; ; size = usualPiece {
		var piece strings.Builder
		piece.Grow(int(size))
		_, err := io.CopyN(&piece, decoded, size)
		switch pieces, total = append(pieces, piece.String()), total+piece.Len(); {
		case total > MaxBytes:
			return Source{}, tooLarge
		case errors.Is(err, io.EOF):
			return Source{name, strings.ReplaceAll(strings.Join(pieces, ""), "\r\n", "\n")}, nil
		case err != nil:
			return Source{}, err
		}
	}
}

// Error is a fault at a place in a text.
type Error struct {
	File      string
	Line, Col int // from one; zero if the place is unknown
	Cause     string
	Excerpt   string // the line, and a caret under the place
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d:%d: %s\n%s", e.File, e.Line, e.Col, e.Cause, e.Excerpt)
}

// ErrorAt returns an error at a position of the module that s parses to.
func (s Source) ErrorAt(pos ir.Pos, cause string) *Error {
	const reach, longestCause = 80, 400
	if len(cause) > longestCause {
		cause = cause[:longestCause] + "..."
	}
	e := &Error{File: s.Name, Cause: printable(cause)}
	if pos == 0 {
		return e
	}
	at := min(int(pos)-1, len(s.Text))
	start := strings.LastIndexByte(s.Text[:at], '\n') + 1
	e.Line, e.Col = strings.Count(s.Text[:start], "\n")+1, at-start+1
	before := printable(s.Text[max(start, at-reach):at])
	after, _, _ := strings.Cut(s.Text[at:min(len(s.Text), at+reach)], "\n")
	e.Excerpt = before + printable(after) + "\n" + strings.Repeat(" ", len([]rune(before))) + "^"
	return e
}

func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

// Parse reads a module. Its error is an [*Error].
func (s Source) Parse() (*ir.Module, error) {
	if len(s.Text) > MaxBytes {
		return nil, s.ErrorAt(0, "the text is larger than the limit")
	}
	m, bail := parse(s.Text, startsTyped(s.Text))
	if bail != nil && bail.retryOpaque {
		m, bail = parse(s.Text, false)
	}
	if bail != nil {
		return nil, s.ErrorAt(bail.pos, bail.cause)
	}
	return m, nil
}
