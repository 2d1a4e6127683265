package corpus

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/irsift/irsift/corpus/internal/store"
)

// Status is where a finding is in its life.
type Status string

// The statuses. A finding starts as New; the first three are open.
const (
	Regressed Status = "regressed"
	New       Status = "new"
	Confirmed Status = "confirmed"
	Fixed     Status = "fixed"
	Duplicate Status = "duplicate"
	Ignored   Status = "ignored"
)

// Statuses returns the statuses, the most urgent first.
func Statuses() []Status { return []Status{Regressed, New, Confirmed, Fixed, Duplicate, Ignored} }

// IsOpen reports whether a finding with this status waits for a fix.
func (s Status) IsOpen() bool { return s == Regressed || s == New || s == Confirmed }

func now() time.Time { return time.Now().UTC() }

func (f *Finding) setStatus(s Status, at time.Time) {
	f.Status, f.Changed, f.DuplicateOf, f.FixedIn = s, at, "", ""
}

func oneOf[T ~string](what string, known []T, values ...T) error {
	for _, value := range values {
		if !slices.Contains(known, value) {
			names := make([]string, len(known))
			for i, name := range known {
				names[i] = string(name)
			}
			return fmt.Errorf("there is no %s %q; give one of %s", what, value, strings.Join(names, ", "))
		}
	}
	return nil
}

// canonical follows duplicates to the finding that they repeat. In a cycle, it
// ends at a duplicate.
func canonical(tx *store.Tx, f Finding) Finding {
	for seen := map[string]bool{}; f.Status == Duplicate && !seen[f.ID]; {
		seen[f.ID] = true
		next := load(tx, f.DuplicateOf)
		if seen[next.ID] {
			break
		}
		f = next
	}
	return f
}

func repeatsItself(tx *store.Tx, f Finding) bool { return canonical(tx, f).Status == Duplicate }

// isRegression reports whether a sighting undoes a fix. One in a release from before
// the fix does not.
func isRegression(tx *store.Tx, f Finding, version string, at time.Time) bool {
	f = canonical(tx, f)
	return f.Status == Fixed && at.After(f.Changed) && compareVersions(version, f.FixedIn) >= 0
}

var llvmVersion = regexp.MustCompile(`^LLVM (\d{1,4})(?:\.(\d{1,4}))?(?:\.(\d{1,4}))?`)

// compareVersions orders releases of LLVM. Other versions are all alike to it.
func compareVersions(a, b string) int {
	x, y := llvmVersion.FindStringSubmatch(a), llvmVersion.FindStringSubmatch(b)
	if x == nil || y == nil {
		return 0
	}
	return slices.CompareFunc(x[1:], y[1:], func(a, b string) int {
		m, _ := strconv.Atoi(a) // zero for a missing part
		n, _ := strconv.Atoi(b)
		return m - n
	})
}
