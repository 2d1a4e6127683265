package crash

import "regexp"

// driverExit matches what clang's driver says when the compiler under it dies. The
// driver itself then exits normally.
var driverExit = regexp.MustCompile(`error: (?:unable to execute command: (Segmentation fault|Abort|Illegal instruction|Bus error|Floating point exception|Trace)|clang frontend command failed with exit code (\d+))`)

// driverSignals are the signals of a crash, by strsignal's words and by exit code, which
// is 128 and the signal's number on Linux. One that comes from outside is not here.
var driverSignals = map[string]string{
	"Illegal instruction": "SIGILL", "132": "SIGILL",
	"Trace": "SIGTRAP", "133": "SIGTRAP",
	"Abort": "SIGABRT", "134": "SIGABRT",
	"Bus error": "SIGBUS", "135": "SIGBUS",
	"Floating point exception": "SIGFPE", "136": "SIGFPE",
	"Segmentation fault": "SIGSEGV", "139": "SIGSEGV",
}

// driverSignal returns the signal that ended the compiler under a driver.
func (r report) driverSignal() (signal string, found bool) {
	for _, line := range r.lines[r.tail:] {
		m := driverExit.FindStringSubmatch(line)
		if m != nil {
			signal, found = driverSignals[m[1]+m[2]]
			break
		}
	}
	return signal, found
}
