package child

import (
	"testing"
	"time"
)

func TestOnlyWorkWithoutALineIsAStall(t *testing.T) {
	const stall = 100 * time.Millisecond
	for script, want := range map[string]Limit{
		"echo a >&2; while :; do :; done":                                Time,
		"echo a >&2; sleep 0.5":                                          "",
		"i=0; while [ $i -lt 200000 ]; do i=$((i+1)); echo $i >&2; done": "",
	} {
		exit, err := Run(t.Context(), Spec{Args: []string{"sh", "-c", script}, Timeout: time.Hour, Logs: true, Stall: stall})
		if err != nil || exit.Exceeded != want {
			t.Errorf("%s: %v, and the limit is %q", script, err, exit.Exceeded)
		}
	}
}
