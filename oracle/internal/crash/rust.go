package crash

import "regexp"

var (
	// quoted matches the types and names of the input in a message of rustc.
	quoted = regexp.MustCompile("`[^`]*`")
	// closingQuote matches the last line of an old panic whose message has several.
	closingQuote = regexp.MustCompile(`', ` + fileAndLine + `$`)
)

func rustMessage(text string, p place) message {
	prefix := "panicked: "
	if p.path != "" {
		prefix = "panicked at " + p.file() + ": "
	}
	return message{kind: Crashed, text: prefix + text, key: prefix + mask(quoted.ReplaceAllString(text, "_")), place: p}
}

func rustPanic(m match) message { return rustMessage(m.group("text"), m.place()) }

// newRustPanic reads a panic of Rust 1.73 or later, whose message follows its place.
func newRustPanic(m match) message { return rustMessage(m.line(1), m.place()) }

// oldRustPanic reads an earlier panic, whose place follows its message.
func oldRustPanic(m match) message {
	const longest = 20 // lines; assert_eq! prints three
	p := m.place()
	for i := 1; i < longest && p.path == ""; i++ {
		last := closingQuote.FindStringSubmatch(m.line(i))
		if last != nil {
			p = place{last[1], last[2]}
		}
	}
	return rustMessage(m.group("text"), p)
}

// rustDelayedBug reads an internal error that has no place. Old releases print one
// after each panic too, where the panic says more.
func rustDelayedBug(m match) message {
	if m.group("text") == "unexpected panic" {
		return message{}
	}
	return rustPanic(m)
}
