package crash

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// frameForms match a line of a stack. The group is the function and what follows it.
var frameForms = []*regexp.Regexp{
	// LLVM with a symboliser ("#3 0x55d4 f() a.cpp:7") and without ("3 opt 0x55d4 f() + 9"), and the sanitizers
	regexp.MustCompile(`^ *#?\d+ +(?:\S+ +)?0x[0-9a-f]+\b *(?:in )?(.*)`),
	// glibc's backtrace_symbols, which leaves names mangled: "libLLVM.so(_Z1fv+0x9)[0x55d4]"
	regexp.MustCompile(`^\S*\((\w*)\+0x[0-9a-f]+\) ?\[`),
	// ThreadSanitizer: "#3 f() a.cpp:7 (opt+0x55d4)"
	regexp.MustCompile(`^ +#\d+ (.*\+0x[0-9a-f]+\).*)`),
}

var (
	startsName  = regexp.MustCompile(`^[A-Za-z_(]`)
	sourceFile  = regexp.MustCompile(` +(?:\S+:\d+|<null>|\.\.?/|[A-Z]:\\).*`)
	passManager = regexp.MustCompile(`^[^(]*(PassManager|PassAdaptor|PassModel)`)
	// plumbing matches the functions that report a failure, and the casts and
	// allocators that meet one on behalf of their caller. Symbolisers mistake a part of
	// assert for _nl_load_domain with glibc, and for err on macOS.
	plumbing = regexp.MustCompile(`PrintStackTrace|RunSignalHandlers|SignalHandler|CleanupOnSignal|CrashRecoveryContext|` +
		`report_fatal_error|report_bad_alloc_error|llvm_unreachable_internal|pthread_kill|` +
		`^(?:__|_start$|_sigtramp$|_Unwind_|_nl_load_domain|HandleAbort|(?:raise|gsignal|abort|abort_message|err|malloc|calloc|realloc|c?free)$|operator (?:new|delete))|` +
		`(?:^| )(?:std::(?:terminate|(?:\w+::)?__(?:throw_|glibcxx_assert|libcpp_verbose_abort))|llvm::(?:cast|dyn_cast|isa)(?:_\w+)?(?:$|::))`)
)

// mostFrames is enough to see where a failure is, and keeps a runaway recursion short.
const mostFrames = 8

// frames returns the top named functions of the first stack in lines, down to the pass manager.
func frames(lines []string) (top []string) {
	inStack := false
	for _, line := range lines {
		frame, isFrame := readFrame(line)
		// A blank line ends a sanitizer's stack. The next says where memory came from.
		if inStack && line == "" || passManager.MatchString(frame) || len(top) == mostFrames {
			break
		}
		inStack = inStack || isFrame
		name := functionName(frame)
		if name != "" && !plumbing.MatchString(name) && !slices.Contains(top, name) {
			top = append(top, name)
		}
	}
	return top
}

func readFrame(line string) (frame string, isFrame bool) {
	for _, pattern := range frameForms {
		m := pattern.FindStringSubmatch(line)
		if m != nil {
			const longest = 10 // as a power of two; a mangled name can expand without bound
			return demangle.Filter(m[1], demangle.NoParams, demangle.MaxLength(longest)), true
		}
	}
	return "", false
}

// functionName returns a frame's function without its parameters, offset or file.
func functionName(frame string) string {
	if !startsName.MatchString(frame) {
		return ""
	}
	name := strings.ReplaceAll(frame, "(anonymous namespace)::", "")
	name = strings.TrimPrefix(name, "decltype(auto) ")
	name = sourceFile.ReplaceAllString(name, "")
	end := strings.IndexAny(name, "(+/")
	if end >= 0 {
		name = name[:end]
	}
	return withoutTemplates(strings.TrimSpace(name))
}
