package crash

import (
	"regexp"
	"strings"
)

// A message is what one form of report says.
type message struct {
	kind      Kind
	text, key string
	pin       string // what a reduction must keep, if that is not the pass and the key
	pass      string // if the message says it better than the stack dump
	place     place
	// needsCallers says that many bugs give these words, so the frames join the key.
	needsCallers bool
}

// A form is one way in which a tool, or a library under it, reports a failure.
type form struct {
	name    string // of its fixture
	hint    string // which each matching line holds; it spares most lines the pattern
	pattern *regexp.Regexp
	read    func(match) message
}

// Parts of the patterns below.
const (
	fileAndLine = `(?P<file>(?:[A-Z]:)?[^\s:]+):(?P<line>\d+)(?::\d+)?`
	thread      = `^thread '.*?'(?: \(\d+\))? `
)

// forms are tried in order, so a cause comes before the reports that can follow from
// it: rustc panics after an internal error, and a sanitizer reports an assertion's abort.
var forms = []form{
	row("glibc malloc assertion", "malloc.c:", `malloc\.c:\d+.*[Aa]ssertion`, heapError),
	row("glibc assert", "Assertion `", `(?:`+fileAndLine+`: (?P<function>.*): )?`+"Assertion `(?P<text>.*)' failed", assertion),
	row("macOS assert", "Assertion failed", `Assertion failed: \((?P<text>.*)\), (?:function .*, )?file (?P<file>.*), line (?P<line>\d+)\.$`, assertion),
	row("MSVC assert", "Assertion failed", `Assertion failed: (?P<text>.*), file (?P<file>.*), line (?P<line>\d+)`, assertion),
	row("musl assert", "Assertion failed", `Assertion failed: (?P<text>.*) \((?P<file>[^\s:]+): (?P<function>.*): (?P<line>\d+)\)$`, assertion),
	row("other assert", "Assertion failed", `Assertion failed: (?P<text>.*?)\.?$`, assertion),
	row("libstdc++ assertion", "Assertion '", `(?:`+fileAndLine+`: (?P<function>.*): )?Assertion '(?P<text>.*)' failed`, libraryAssertion),
	row("libstdc++ debug mode", "Error: ", `^Error: (?P<text>(?:attempt to|function requires|elements in iterator range|comparison doesn't) .*)`, debugMode),
	row("libc++ assertion", "assertion ", fileAndLine+`: (?:libc\+\+ Hardening )?assertion (?P<text>.*?) failed: `, libraryAssertion),
	row("unreachable", "UNREACHABLE", `UNREACHABLE executed(?: at (?P<file>.*):(?P<line>\d+))?`, unreachable),
	row("LLVM out of memory", "out of memory", `LLVM ERROR: out of memory`, outOfMemory),
	row("LLVM fatal error", "LLVM ERROR", `^(?:rustc-)?LLVM ERROR: (?P<text>.*)`, fatalError),
	row("clang backend error", "error in backend", `error: error in backend: (?P<text>.*)`, fatalError),
	row("sanitizer out of memory", "Sanitizer", `Sanitizer: (?:(?:allocator is )?out of memory|hard rss limit exhausted)`, outOfMemory),
	row("LeakSanitizer", "LeakSanitizer", `ERROR: (?P<text>LeakSanitizer: detected memory leaks)`, sanitizer),
	row("sanitizer error", "Sanitizer", `ERROR: (?P<text>\w+Sanitizer: (?:attempting |requested )?[\w-]+)`, sanitizer),
	row("MemorySanitizer", "Sanitizer", `WARNING: (?P<text>MemorySanitizer: [\w-]+)`, sanitizer),
	row("ThreadSanitizer", "Sanitizer", `WARNING: (?P<text>ThreadSanitizer: [^(]*[^( ])`, sanitizer),
	row("Go panic", "panic: ", `^(?P<text>panic: .*)`, plain),
	row("UndefinedBehaviorSanitizer", "runtime error", `(?:`+fileAndLine+`|<unknown>|\)): (?P<text>runtime error: .*)`, undefinedBehaviour),
	row("glibc heap function", "(): ", `(?:^|': )(?:free|malloc|realloc|calloc|munmap_chunk|mremap_chunk|malloc_consolidate|_?int_\w+|tcache_\w+)\(\): `, heapError),
	row("glibc heap check", "corrupt", `(?:^|': )(?:double free or corruption|corrupted (?:size vs\. prev_size|double-linked list))`, heapError),
	row("macOS heap error", "malloc: ", `\) malloc: (?:\*\*\* error for object|Heap corruption|Incorrect checksum|Double free)`, heapError),
	row("glibc fortify", " detected ***", `^\*\*\* (?P<text>[a-z ]+ detected) \*\*\*`, sanitizer),
	row("C++ out of memory", "std::bad_alloc", `terminat.*std::bad_alloc`, outOfMemory),
	row("libstdc++ exception", "terminate called", `^terminate called after throwing an instance of '(?P<text>.*)'`, exception),
	row("libc++ exception", "uncaught exception", `terminating (?:with|due to) uncaught exception of type (?P<text>.*?)(?:: (?P<what>.*))?$`, exception),
	row("pure virtual call", "ure virtual", `^(?:libc\+\+abi: )?(?P<text>[Pp]ure virtual (?:method|function) called)`, sanitizer),
	row("terminate", "terminat", `^(?P<text>terminate called .*|libc\+\+abi: terminating)`, sanitizer),
	row("rustc internal error", "internal compiler error", `^error: internal compiler error: `+fileAndLine+`: (?P<text>.*)`, rustPanic),
	row("rustc delayed bug", "internal compiler error", `^error: internal compiler error(?:\[\w+\])?: (?P<text>.*)`, rustDelayedBug),
	row("Rust panic before 1.73", "panicked at '", thread+`panicked at '(?P<text>.*?)(?:', `+fileAndLine+`)?$`, oldRustPanic),
	row("Rust panic", "panicked at", thread+`panicked at `+fileAndLine+`:$`, newRustPanic),
	row("Rust stack overflow", "overflowed", thread+`has (?P<text>overflowed its stack)`, plain),
	row("Rust out of memory", "memory allocation", `^memory allocation of \d+ bytes failed`, outOfMemory),
}

func row(name, hint, pattern string, read func(match) message) form {
	return form{name, hint, regexp.MustCompile(pattern), read}
}

// A match is a line that has some form.
type match struct {
	pattern *regexp.Regexp
	groups  []string
	lines   []string // of the whole report
	at      int
}

// group returns the text of a named group, or "" if the form has none.
func (m match) group(name string) string {
	i := m.pattern.SubexpIndex(name)
	if i < 0 {
		return ""
	}
	return m.groups[i]
}

// line returns the line at a distance from the matched one, or "" if there is none.
func (m match) line(distance int) string {
	i := m.at + distance
	if i < 0 || i >= len(m.lines) {
		return ""
	}
	return m.lines[i]
}

func (m match) place() place { return place{m.group("file"), m.group("line")} }

// findMessage returns the report's message and the line that it is on.
func (r report) findMessage() (m message, at int, found bool) {
	for _, span := range [][2]int{{r.tail, len(r.lines)}, {0, r.tail}} {
		for _, f := range forms {
			line, matched := f.find(r.lines, span[0], span[1])
			if matched {
				m = f.read(line)
			}
			if m.text != "" {
				return m, line.at, true
			}
		}
	}
	return message{}, 0, false
}

// find returns the first of lines[from:to] that has the form.
func (f form) find(lines []string, from, to int) (match, bool) {
	for at := from; at < to; at++ {
		if !strings.Contains(lines[at], f.hint) {
			continue
		}
		groups := f.pattern.FindStringSubmatch(lines[at])
		if groups != nil {
			return match{f.pattern, groups, lines, at}, true
		}
	}
	return match{}, false
}
