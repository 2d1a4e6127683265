package guest

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/platform"
)

var (
	//go:embed arithmetic.ll
	arithmeticIR string
	//go:embed libc.ll
	libcIR string
)

// Target is what the harness and the routines are written for.
type Target struct {
	platform.Guest
	Layout  *ir.Layout
	Dialect ir.Dialect
}

func (t Target) wordBits() int { return t.Layout.Bits(ir.Ptr) }

// typedPointer matches the pointer types of this package's IR.
var typedPointer = regexp.MustCompile(`(void \(i8\*\)|\w+|[<\[]\d+ x \w+\*?[>\]])\*+`)

// spell fills in what this package's IR leaves to the target. That has typed pointers, as
// they are easier to take away than to add.
func (t Target) spell(text string) string {
	text = strings.NewReplacer("WORD", "i"+strconv.Itoa(t.wordBits()), "GIVESUP", strconv.Itoa(givesUp)).Replace(text)
	if t.Dialect.TypedPointers() {
		return text
	}
	return typedPointer.ReplaceAllString(text, "ptr")
}

// routine is a function that compiled code may call.
type routine struct {
	text string
	// meaning, if not empty, defines @f as the operation for which a backend calls it.
	meaning string
}

// library has routines by their names.
type library map[string]routine

var (
	definition = regexp.MustCompile(`(?m)^define (?:weak )?(.*?@([\w.]+)\(.*\)).* \{$`)
	reference  = regexp.MustCompile(`@([\w.]+)\(`)
)

func newLibrary(t Target) library {
	l := library{}
	for paragraph := range strings.SplitSeq(strings.Join([]string{arithmeticIR, libcIR, systemCalls(t), printf(t)}, "\n\n"), "\n\n") {
		l.add(paragraph+"\n", "")
	}
	l.addIntegers()
	l.addFloats(t)
	l.addMemoryOfARM()
	l.addAtomics()
	return l
}

func (l library) add(text, meaning string) {
	if m := definition.FindStringSubmatch(text); m != nil {
		l[m[2]] = routine{text, meaning}
	}
}

// module returns the IR of some routines and of all that they call, and their names.
// Those that another module has are only declared.
func (l library) module(names []string, elsewhere map[string]bool) (text string, defined []string) {
	var all strings.Builder
	seen := map[string]bool{}
	for open := slices.Clone(names); len(open) > 0; open = open[1:] {
		name := open[0]
		r, known := l[name]
		switch {
		case !known || seen[name]:
		case elsewhere[name]:
			all.WriteString("declare " + definition.FindStringSubmatch(r.text)[1] + "\n")
		default:
			all.WriteString("\n" + r.text)
			defined = append(defined, name)
			open = append(open, calledIn(r.text)...)
		}
		seen[name] = true
	}
	return all.String(), defined
}

func calledIn(text string) (names []string) {
	for _, m := range reference.FindAllStringSubmatch(text, -1) {
		names = append(names, m[1])
	}
	return names
}
