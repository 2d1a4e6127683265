package platform

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// This file reads command lines as LLVM's CommandLine library does. An option starts with
// one dash or two. Its value follows "=", or is the next word unless the option is a
// switch. The last of a repeated option counts.
//
// LLVM has thousands of options, so of one that is not listed here it is unknown whether
// it is a switch. It takes the next word unless that looks like an option or an input.

// Role says what an option is for.
type Role uint8

// The roles.
const (
	Other      Role = iota
	File            // it names the input or the output, or the output's format
	Passes          // it sets a level or a pipeline
	Processor       // it names the triple, architecture or processor
	FeatureSet      // it adds or removes features of the processor
	Stop            // it makes llc stop before it has written code
)

// known lists the options that irsift reads, and whether each must have a value.
var known = map[string]struct {
	role     Role
	hasValue bool
}{
	"o": {File, true}, "filetype": {File, true}, "S": {File, false}, "disable-output": {File, false},
	"O": {Passes, true}, "passes": {Passes, true},
	"mtriple": {Processor, true}, "march": {Processor, true}, "mcpu": {Processor, true}, "mattr": {FeatureSet, true},
	"stop-before": {Stop, true}, "stop-after": {Stop, true}, "run-pass": {Stop, true},
	"global-isel": {Other, false}, "verify-machineinstrs": {Other, false},
}

// Option is one option with its value, or else a word that is no option, which has no name.
type Option struct {
	// Name has no dashes, and is the same for all spellings: "O" for -O2, and "passes" for -p.
	Name, Value string
	Role        Role
	// Words are as they were typed.
	Words []string
}

// Options are the words of a command after its program.
type Options []Option

var level = regexp.MustCompile(`^O[0-3sz]$`)

// ParseOptions reads the words of a command after its program.
func ParseOptions(words []string) (options Options) {
	for len(words) > 0 {
		option := firstOption(words)
		options = append(options, option)
		words = words[len(option.Words):]
	}
	return options
}

func firstOption(words []string) Option {
	word := words[0]
	o := Option{Words: words[:1:1]}
	if !strings.HasPrefix(word, "-") || word == "-" {
		o.Value = word
		if isInput(word) {
			o.Role = File
		}
		return o
	}
	var complete bool
	o.Name, o.Value, complete = strings.Cut(strings.TrimPrefix(word[1:], "-"), "=")
	switch {
	case level.MatchString(o.Name):
		o.Name, o.Value, complete = "O", o.Name[1:], true
	case o.Name == "p":
		o.Name = "passes"
	}
	row, isKnown := known[o.Name]
	o.Role = row.role
	if !complete && len(words) > 1 && (row.hasValue || !isKnown && mayBeValue(words[1])) {
		o.Value, o.Words = words[1], words[:2:2]
	}
	return o
}

// Placeholder stands for the input file in a command.
const Placeholder = "{}"

func isInput(word string) bool {
	return word == "-" || strings.Contains(word, Placeholder) || slices.Contains([]string{".ll", ".bc", ".mir"}, filepath.Ext(word))
}

func mayBeValue(word string) bool {
	return !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "@") && !isInput(word)
}

func (o Options) last(name string) (Option, bool) {
	for _, option := range slices.Backward(o) {
		if option.Name == name {
			return option, true
		}
	}
	return Option{}, false
}

// Has reports whether an option is given, with any value.
func (o Options) Has(name string) bool {
	_, given := o.last(name)
	return given
}

// Value returns an option's value, or "".
func (o Options) Value(name string) string {
	option, _ := o.last(name)
	return option.Value
}

// IsOn reports whether a switch is given, and not as false.
func (o Options) IsOn(name string) bool {
	option, given := o.last(name)
	return given && option.Value != "0" && !strings.EqualFold(option.Value, "false")
}

// With returns the options that have a role.
func (o Options) With(role Role) Options {
	return slices.DeleteFunc(slices.Clone(o), func(option Option) bool { return option.Role != role })
}

// Without returns the options that do not have a role.
func (o Options) Without(role Role) Options {
	return slices.DeleteFunc(slices.Clone(o), func(option Option) bool { return option.Role == role })
}

// Words returns the options as they were typed.
func (o Options) Words() (words []string) {
	for _, option := range o {
		words = append(words, option.Words...)
	}
	return words
}

// abiNames are the options, besides the processor and its features, on which modules must agree to be linked.
var abiNames = []string{"target-abi", "float-abi", "meabi", "relocation-model", "code-model"}

// OfMachine returns the options that say what the code runs on, and not how it is compiled.
func (o Options) OfMachine() Options {
	return slices.DeleteFunc(slices.Clone(o), func(option Option) bool {
		return option.Role != Processor && option.Role != FeatureSet && !slices.Contains(abiNames, option.Name)
	})
}

// Except returns the options that have none of some names.
func (o Options) Except(names ...string) Options {
	return slices.DeleteFunc(slices.Clone(o), func(option Option) bool { return slices.Contains(names, option.Name) })
}

var relaxingWords = regexp.MustCompile(`^--?(enable-[\w-]+-fp-math(=(1|true))?|fp-contract[= ]fast|denormal-fp-math(-f32)?[= ]p.*|limit-float-precision.*)$`)

// RelaxesFloats returns an option that lets llc compute other floats than the IR says, or "".
func (o Options) RelaxesFloats() string {
	for _, option := range o {
		if words := strings.Join(option.Words, " "); relaxingWords.MatchString(words) {
			return words
		}
	}
	return ""
}

var (
	riskyName = regexp.MustCompile(`^(load|o)$|plugin|-output|file|path|dir|exec-on|print-changed|time-trace|interactive|crash-diagnostics`)
	riskyWord = regexp.MustCompile(`\b(view|dot)-|gcov|^@|[/\\]`)
	fileType  = regexp.MustCompile(`^\w+$`)
)

// IsHarmless reports whether an option is known, or else seems, to load no code and to touch no file.
func (o Option) IsHarmless() bool {
	switch o.Name {
	case "o":
		return o.Value == "-" || o.Value == "/dev/null"
	case "filetype":
		return fileType.MatchString(o.Value)
	case "disable-output":
		return true
	}
	return !riskyName.MatchString(o.Name) && !slices.ContainsFunc(o.Words, riskyWord.MatchString)
}
