package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// LLVM knows some five hundred functions by name. A call of one may be folded, replaced,
// or given attributes that the source did not state, so it cannot be an ordinary event.
// Each is interpreted (libc.go, libc_hosted.go, heap.go), opaque, or else refused.

// opaqueFunction is one of which LLVM only infers attributes. Its call is an event that
// keeps within any of those: it returns, keeps no pointer, sees only what its arguments
// point to, writes only its outputs, and gives null or new memory for a pointer.
type opaqueFunction struct {
	firstOutput, lastOutput int
	isQuery                 bool // LLVM knows that it writes nothing
}

func (f *opaqueFunction) writes(arg int) bool { return arg >= f.firstOutput && arg <= f.lastOutput }

// opaqueFunctions follows a name with /N if it writes through argument N, with /N+ if through the later
// ones too, and with /none if it writes nothing at all.
var opaqueFunctions = parseOpaque(`_IO_getc _IO_putc __cxa_guard_abort __cxa_guard_acquire __cxa_guard_release
	__isoc99_scanf/1+ __isoc99_sscanf/2+ access chmod chown clearerr closedir fclose fdopen feof fflush fgetc
	fgetc_unlocked fgetpos/1 fgets/0 fgets_unlocked/0 fileno flockfile fopen fopen64 fread/0 fread_unlocked/0 fscanf/2+
	fseek fseeko fseeko64 fsetpos fstat/1 fstat64/1 fstatvfs/1 fstatvfs64/1 ftell ftello ftello64 ftrylockfile
	funlockfile getc getc_unlocked getchar getchar_unlocked getitimer/1 getlogin_r/0 getpwnam gettimeofday/0 lchown
	lstat/1 lstat64/1 mkdir mktime open open64 opendir pclose perror popen pread/1 pwrite qsort read/1 readlink/1
	realpath/1 remove rename rewind rmdir scanf/1+ setbuf setitimer/2 setvbuf sscanf/2+ stat/1 stat64/1 statvfs/1
	statvfs64/1 system times/0 tmpfile tmpfile64 uname/0 ungetc unlink unsetenv utime utimes vfprintf vfscanf vprintf
	vscanf vsnprintf/0 vsprintf/0 vsscanf write
	atof/none ferror/none getenv/none strcasecmp/none strcoll/none strncasecmp/none`)

func parseOpaque(list string) map[string]opaqueFunction {
	functions := map[string]opaqueFunction{}
	for entry := range strings.FieldsSeq(list) {
		name, outputs, writes := strings.Cut(entry, "/")
		f := opaqueFunction{lastOutput: -1, isQuery: outputs == "none"}
		if writes && !f.isQuery {
			f.firstOutput, _ = strconv.Atoi(strings.TrimSuffix(outputs, "+"))
			f.lastOutput = f.firstOutput
		}
		if strings.HasSuffix(outputs, "+") {
			f.lastOutput = maxCells
		}
		functions[name] = f
	}
	return functions
}

// mathFunctions also come with the suffixes f and l, and as __NAME_finite.
var mathFunctions = strings.Fields(`acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh erf exp exp10 exp2
	expm1 fabs fdim floor fmax fmaximum_num fmin fminimum_num fmod frexp hypot ilogb ldexp log log10 log1p log2 logb modf nan
	nearbyint nextafter nexttoward pow remainder remquo rint round roundeven scalbln scalbn sin sincos sinh sqrt tan tanh
	tgamma trunc`)

// mathBase returns the name of the double form of a function of libm, or "".
func mathBase(name string) string {
	if inner, ok := strings.CutSuffix(name, "_finite"); ok {
		name = strings.TrimPrefix(inner, "__")
	}
	for _, suffix := range []string{"", "f", "l"} {
		if base, ok := strings.CutSuffix(name, suffix); ok && slices.Contains(mathFunctions, base) {
			return base
		}
	}
	return ""
}

var (
	reservedNames = strings.Fields(`_Exit __atomic_load __atomic_store __memccpy_chk __nvvm_reflect __snprintf_chk
		__sprintf_chk __stack_chk_fail __strcat_chk __strdup __strlcat_chk __strlcpy_chk __strlen_chk __strncat_chk __strndup
		__strtok_r __vsnprintf_chk __vsprintf_chk ctermid execl execle execlp execv execvP execve execvp execvpe
		fiprintf fls flsl flsll fork fputc_unlocked fputs_unlocked fwrite_unlocked gets htonl htons iprintf
		memset_pattern4 memset_pattern8 ntohl ntohs posix_memalign putc_unlocked putchar_unlocked pvalloc reallocarray reallocf
		siprintf strlcat strtod strtof strtok strtok_r strtold
		strxfrm valloc vec_calloc vec_free vec_malloc vec_realloc`)
	// Whole families belong to a pass: Microsoft's new and delete, OpenMP, Objective-C and vector libraries.
	reservedPrefixes = strings.Fields(`??2@ ??3@ ??_U@ ??_V@ __cospi __sinpi __sincospi __size_returning_new __small_ __kmpc_
		__tgt_ omp_ objc_ _ZGV llvm. dx.op.`)
	// LLVM adds noreturn to these, and does nothing else.
	neverReturning = []string{"__cxa_throw", "_ZSt9terminatev"}
)

// isReserved reports whether LLVM may know more of a declared function than its attributes say.
func (p *Program) isReserved(name string, attrs ir.CallAttrs) bool {
	if bare, escaped := strings.CutPrefix(name, "\x01"); escaped { // LLVM looks past this mark
		_, isOpaque := opaqueFunctions[bare]
		return isOpaque || p.isReserved(bare, attrs)
	}
	_, inLibrary := library[name]
	_, isHosted := hostedLibrary[name]
	_, isFortified := fortified[name]
	switch {
	case slices.Contains(neverReturning, name):
		return !attrs.Func.Has("noreturn")
	case strings.HasPrefix(name, "_Z") && strings.HasPrefix(p.module.Header().Triple, "amdgcn"): // OpenCL's built-ins
		return true
	}
	return inLibrary || isHosted || isFortified || mathBase(name) != "" || slices.Contains(reservedNames, name) ||
		operatorNew.MatchString(name) || operatorDelete.MatchString(name) ||
		slices.ContainsFunc(reservedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
