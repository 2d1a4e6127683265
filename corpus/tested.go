package corpus

import "fmt"

// Tested says what a campaign did with one target.
type Tested struct {
	Target   string `json:"target"`
	Programs int    `json:"programs"`
	// Conclusive counts the programs whose results were compared, or that failed before they
	// could be. CompiledOnly counts those that were never to be run. The rest were inconclusive.
	Conclusive   int `json:"conclusive"`
	CompiledOnly int `json:"compiled_only"`
	// InternalErrors counts the programs on which irsift itself went wrong.
	InternalErrors int `json:"internal_errors,omitempty"`
	// Caveat says why the target tests less than its user may think.
	Caveat string `json:"caveat,omitempty"`
}

// String says all but the caveat in one line.
func (t Tested) String() string {
	line := fmt.Sprintf("%s: %d programs, %d conclusive, %d compiled only", t.Target, t.Programs, t.Conclusive, t.CompiledOnly)
	if t.InternalErrors > 0 {
		line += fmt.Sprintf(", %d internal errors", t.InternalErrors)
	}
	return line
}
