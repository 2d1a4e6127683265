// Package clang reads the commands of clang's own compiler, which start with -cc1, and says what opt and llc need to do the same.
package clang

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/oracle"
)

// Job is one run of clang -cc1.
type Job struct {
	Program string
	// Options are all but the action, the output, the language and the source.
	Options          []string
	Action           string
	Language, Source string
}

var programName = regexp.MustCompile(`^clang(\+\+|-cl)?(-[\d.]+)?(\.exe)?$`)

// IsClang reports whether a program is, by its name.
func IsClang(program string) bool { return programName.MatchString(filepath.Base(program)) }

var actions = []string{"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc", "-emit-llvm-only", "-emit-codegen-only", "-fsyntax-only", "-E", "-emit-pch", "-analyze"}

// Jobs returns those of a crash reproducer's script, or of what clang -### prints.
func Jobs(script string) (jobs []Job) {
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		words, err := oracle.SplitCommand(line)
		if n := len(words); err != nil || n < 3 || words[1] != "-cc1" {
			continue
		}
		job := Job{Program: words[0], Source: words[len(words)-1]}
		for rest := words[2 : len(words)-1]; len(rest) > 0; rest = rest[1:] {
			switch word := rest[0]; {
			case len(rest) > 1 && word == "-o":
				rest = rest[1:]
			case len(rest) > 1 && word == "-x":
				job.Language, rest = rest[1], rest[1:]
			case slices.Contains(actions, word):
				job.Action = word
			default:
				job.Options = append(job.Options, word)
			}
		}
		jobs = append(jobs, job)
	}
	return jobs
}

// Command returns the job's words, with these in place of its action.
func (j Job) Command(action ...string) []string {
	words := slices.Concat([]string{j.Program, "-cc1"}, j.Options, action)
	if j.Language != "" {
		words = append(words, "-x", j.Language)
	}
	return slices.DeleteFunc(append(words, j.Source), func(word string) bool { return word == "" })
}

var (
	// sideFiles matches the options that write a file beside the output, or only name a folder. Without "=" they take the next word.
	sideFiles = regexp.MustCompile(`^-(dependency-(file|dot)|MT|MQ|header-include-file|serialize-diagnostic-file|diagnostic-log-file|split-dwarf-output|` +
		`opt-record-file|stack-usage-file|dumpdir|resource-dir|(stats-file|ftime-trace|fthin-link-bitcode|fcrash-diagnostics-dir|fcoverage-compilation-dir|coverage-notes-file)=.*)$`)
	// inert matches those whose value is only text, though it may look like a path.
	inert = regexp.MustCompile(`^-([DU]|main-file-name|dwarf-debug-flags|record-command-line|split-dwarf-file|fdebug-compilation-dir|` +
		`f(debug|macro|file|coverage)-prefix-map|fprofile-instrument-path|coverage-data-file)`)
	loadsCode = regexp.MustCompile(`(?i)^-+(load|.*plugin|Xclang|fmodules-cache-path|working-directory|analyzer)|^@`)
)

// WithoutSideFiles returns a job that writes only its output.
func (j Job) WithoutSideFiles() Job {
	var options []string
	for rest := j.Options; len(rest) > 0; rest = rest[1:] {
		if len(rest) > 1 && rest[0] == "-mllvm" && strings.HasPrefix(rest[1], "-crash-diagnostics-dir=") {
			rest = rest[1:]
		} else if !sideFiles.MatchString(rest[0]) || rest[0] == "-resource-dir" && filepath.IsAbs(j.Source) {
			options = append(options, rest[0])
		} else if !strings.Contains(rest[0], "=") && len(rest) > 1 {
			rest = rest[1:]
		}
	}
	j.Options = options
	return j
}

// CheckHarmless refuses a job that may load code, or name a file outside the folder that it runs in.
func (j Job) CheckHarmless() error {
	const remedy = "; read the script, and add --trust to run it"
	if !IsClang(j.Program) {
		return fmt.Errorf("the script asks to run %q, and only clang runs from a script"+remedy, j.Program)
	}
	for i, word := range slices.Concat(j.Options, []string{j.Language}) {
		previous := j.Options[max(i, 1)-1 : i]
		isText := inert.MatchString(word) || len(previous) == 1 && inert.FindString(previous[0]) == previous[0] && !strings.HasPrefix(word, "-")
		isRisky := loadsCode.MatchString(word) || !isText && (strings.ContainsAny(word, `/\`) || strings.HasSuffix(word, ".."))
		if isRisky || slices.Equal(previous, []string{"-mllvm"}) && !(oracle.Option{Words: []string{word}}).IsHarmless() {
			return fmt.Errorf("the script asks to run clang with %q, which may load code or touch files"+remedy, word)
		}
	}
	return nil
}

func (j Job) values(name string) (values []string) {
	for i, word := range j.Options {
		if value, joined := strings.CutPrefix(word, name+"="); joined {
			values = append(values, value)
		} else if word == name && i+1 < len(j.Options) {
			values = append(values, j.Options[i+1])
		}
	}
	return values
}

var level = regexp.MustCompile(`^-O([0-3sz]|g|fast)?$`)

// Level returns the job's level as opt takes it.
func (j Job) Level() string {
	found := "-O0"
	for _, word := range j.Options {
		if level.MatchString(word) {
			found = word
		}
	}
	return cmp.Or(map[string]string{"-O": "-O1", "-Og": "-O1", "-Ofast": "-O3"}[found], found)
}

// Hidden returns the options that the job hands straight to LLVM.
func (j Job) Hidden() []string { return j.values("-mllvm") }

var (
	backendValues = [][2]string{
		{"-target-cpu", "-mcpu"}, {"-target-abi", "-target-abi"}, {"-mrelocation-model", "-relocation-model"}, {"-mcmodel", "-code-model"},
		{"-mfloat-abi", "-float-abi"}, {"-exception-model", "-exception-model"}, {"-fbasic-block-sections", "-basic-block-sections"},
		{"-mthread-model", "-thread-model"}, {"-debugger-tuning", "-debugger-tune"},
	}
	backendSwitches = map[string]string{
		"-ffunction-sections": "-function-sections", "-fdata-sections": "-data-sections", "-femulated-tls": "-emulated-tls", "-faddrsig": "-addrsig",
		"-ffp-contract=fast": "-fp-contract=fast", "-fsplit-machine-functions": "-split-machine-functions", "-fstack-size-section": "-stack-size-section",
	}
)

// Backend returns the options of llc that say what the job's do, beyond its level.
func (j Job) Backend() (options []string) {
	for _, pair := range backendValues {
		if values := j.values(pair[0]); values != nil {
			options = append(options, pair[1]+"="+values[len(values)-1])
		}
	}
	if features := j.values("-target-feature"); features != nil {
		options = append(options, "-mattr="+strings.Join(features, ","))
	}
	for _, word := range j.Options {
		if backendSwitches[word] != "" {
			options = append(options, backendSwitches[word])
		}
	}
	return options
}

// OnIR returns the job that takes IR on stdin.
func (j Job) OnIR() Job {
	j.Language, j.Source = "ir", "-"
	return j
}

// Essentials returns the job with only its machine, its level and what it hands to LLVM.
func (j Job) Essentials() Job {
	options := []string{j.Level()}
	for _, name := range []string{"-triple", "-target-cpu", "-target-abi", "-mrelocation-model", "-mllvm"} {
		for _, value := range j.values(name) {
			options = append(options, name, value)
		}
	}
	j.Options = options
	return j
}
