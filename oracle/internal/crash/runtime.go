package crash

import (
	"cmp"
	"regexp"
	"strings"
)

// plain reads a message that says enough by itself.
func plain(m match) message {
	return message{kind: Crashed, text: m.group("text"), key: mask(m.group("text"))}
}

// sanitizer reads a check that names only a class of errors, and leaves the rest to the stack.
func sanitizer(m match) message {
	return message{kind: Crashed, text: m.group("text"), key: m.group("text"), needsCallers: true}
}

// operandValues matches the values in a report of UndefinedBehaviorSanitizer.
var operandValues = regexp.MustCompile(`-?\b(?:0x[0-9a-f]+|\d[\d.]*(?:e[-+]\d+)?|nan|inf)\b`)

// undefinedBehaviour keys a report by its file, as by default it comes with no stack.
func undefinedBehaviour(m match) message {
	where := ""
	if m.place().path != "" {
		where = " at " + m.place().file()
	}
	text := m.group("text")
	key := operandValues.ReplaceAllString(text, "N")
	return message{kind: Crashed, text: text + where, key: key + where, place: m.place(), needsCallers: m.place().isShared()}
}

// heapError gives all of an allocator's complaints one key. It sees the damage long
// after the bug, so which check fails, and under which caller, changes with the input.
func heapError(m match) message {
	const key = "heap corruption"
	return message{kind: Crashed, text: key + ": " + strings.TrimSpace(m.line(0)), key: key}
}

// outOfMemory leaves the stack out of the key: any allocation may be the last.
func outOfMemory(m match) message {
	text := "out of memory"
	if strings.Contains(m.line(0), "LLVM ERROR") {
		text = "LLVM ERROR: " + text
	}
	return message{kind: Crashed, text: text, key: text}
}

// exception reads an uncaught C++ exception. libstdc++ gives what() a line of its own.
func exception(m match) message {
	key := "uncaught " + m.group("text")
	_, nextLine, _ := strings.Cut(m.line(1), "what():  ")
	text, what := key, cmp.Or(m.group("what"), nextLine)
	if what != "" {
		text += ": " + what
	}
	return message{kind: Crashed, text: text, key: key, needsCallers: true}
}
