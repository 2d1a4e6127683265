package oracle

import (
	"slices"

	"github.com/irsift/irsift/oracle/internal/platform"
)

// Option is one option of a command with its value, or a word that is no option.
type Option struct {
	// Name has no dashes, and is the same for all spellings: "O" for -O2, and "passes" for -p.
	Name, Value string
	Role        OptionRole
	// Words are as they were typed.
	Words []string
}

// OptionRole says what an option is for. It is empty for most.
type OptionRole string

// The roles of options.
const (
	FileOption     OptionRole = "file"     // the input, the output or its format
	PipelineOption OptionRole = "pipeline" // passes that the tool can list and run one by one
	MachineOption  OptionRole = "machine"  // the triple, architecture or processor
	FeatureOption  OptionRole = "feature"  // features of the processor
)

var optionRoles = map[platform.Role]OptionRole{
	platform.File: FileOption, platform.Passes: PipelineOption, platform.Processor: MachineOption, platform.FeatureSet: FeatureOption,
}

// IsHarmless reports whether an option of LLVM's seems to load no code and to touch no file.
func (o Option) IsHarmless() bool {
	return !slices.ContainsFunc(platform.ParseOptions(o.Words), func(o platform.Option) bool { return !o.IsHarmless() })
}

// Options reads the words after the program as LLVM's tools do.
func (c Command) Options() (options []Option) {
	for _, o := range platform.ParseOptions(c.Args[1:]) {
		role := optionRoles[o.Role]
		if role == PipelineOption && c.Tool() != "opt" { // a backend's level is no list of passes
			role = ""
		}
		options = append(options, Option{Name: o.Name, Value: o.Value, Role: role, Words: o.Words})
	}
	return options
}
