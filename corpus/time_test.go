package corpus

import (
	"testing"
	"time"
)

func FuzzParseTime(f *testing.F) {
	now := time.Date(2026, 3, 10, 8, 0, 0, 0, time.UTC)
	known := map[string]time.Time{"7d": now.AddDate(0, 0, -7), "90m": now.Add(-90 * time.Minute), "2026-03-10": now.Add(-8 * time.Hour), "-1h": {}, "d": {}, "7": {}}
	for text := range known {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := ParseTime(text, now)
		if want, ok := known[text]; ok && (!got.Equal(want) || (err != nil) != want.IsZero()) || err != nil && !got.IsZero() {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	})
}
