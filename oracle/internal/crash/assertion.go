package crash

import (
	"regexp"
	"slices"
	"strings"
)

// assertion words the assert of each C library as glibc does, so that a bug has one
// key on every system.
func assertion(m match) message { return failedCheck(m, m.place().isShared()) }

// libraryAssertion reads a precondition of the C++ library, which the caller broke.
func libraryAssertion(m match) message { return failedCheck(m, true) }

func failedCheck(m match, shared bool) message {
	text := "Assertion `" + m.group("text") + "' failed"
	if shared {
		text += templateArguments(m.group("function"))
	}
	return message{kind: Crashed, text: text, key: text, place: m.place(), needsCallers: shared}
}

var (
	// argumentList matches the end of __PRETTY_FUNCTION__ in a template: GCC writes
	// "[with To = A; From = B]", and clang "[To = A, From = B]".
	argumentList = regexp.MustCompile(` \[(?:with )?((?:[\w ]+ )?\w+ = .*)\]$`)
	argumentName = regexp.MustCompile(`(?:^(?:[\w ]+ )?|; (?:[^=;]*[ :])?|, )(\w+) = `)

	// tellingParameters are the types of a cast (X and Y before LLVM 15) and of a
	// container's elements. The others are sizes, allocators and GCC's typedefs.
	tellingParameters = map[string]string{"To": "To", "From": "From", "X": "To", "Y": "From", "T": "T", "_Tp": "T"}

	// spelling removes what GCC and clang write differently in a type.
	spelling = strings.NewReplacer(" *", "*", " &", "&", "> >", ">>", "{anonymous}::", "", "(anonymous namespace)::", "")
)

// templateArguments returns " [To = A; From = B]" for the function of an assertion,
// which tells one cast from another even when the stack has no names.
func templateArguments(function string) string {
	list := argumentList.FindStringSubmatch(function)
	if list == nil {
		return ""
	}
	var kept []string
	rest := list[1]
	for _, at := range slices.Backward(argumentName.FindAllStringSubmatchIndex(rest, -1)) {
		name, telling := tellingParameters[rest[at[2]:at[3]]]
		if telling {
			kept = slices.Insert(kept, 0, name+" = "+spelling.Replace(rest[at[1]:]))
		}
		rest = rest[:at[0]]
	}
	if kept == nil {
		return ""
	}
	return " [" + strings.Join(kept, "; ") + "]"
}

// debugMode reads a check of _GLIBCXX_DEBUG, which LLVM_ENABLE_EXPENSIVE_CHECKS turns
// on. The sentence is wrapped over lines, at a point that depends on its numbers.
func debugMode(m match) message {
	const longest = 4 // lines
	text := m.group("text")
	for i := 1; i < longest && !strings.HasSuffix(text, "."); i++ {
		text += " " + m.line(i)
	}
	text = strings.TrimSuffix(strings.Join(strings.Fields(text), " "), ".")
	return message{kind: Crashed, text: text, key: mask(text), needsCallers: true}
}

// unreachable reads llvm_unreachable, which prints its reason on the line before.
func unreachable(m match) message {
	text := "UNREACHABLE executed"
	if m.place().path != "" {
		text += " at " + m.place().file()
	}
	reason := withoutAddresses(m.line(-1))
	if reason != "" {
		text = reason + " (" + text + ")"
	}
	return message{kind: Crashed, text: text, key: text, place: m.place()}
}
