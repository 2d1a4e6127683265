package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/irsift/irsift/corpus/internal/store"
	"github.com/irsift/irsift/oracle"
)

// Query selects and orders findings. The zero Query gives all, the most urgent first.
type Query struct {
	Statuses []Status
	Kinds    []oracle.Kind
	// Target is a part of the target, and Pass of the pass. Each word of Text is a part of
	// the ID, title, note or link. Letter case does not matter.
	Target, Pass, Text string
	// Backend is one that [oracle.BackendOf] gives, and Compiler is "llvm" or "embedded".
	Backend, Compiler string
	// Since keeps those that were found, or changed their status, from then on. Until, if not zero, ends that span.
	Since, Until time.Time
	// Sort is one of [Sorts].
	Sort string
}

// AnyOpen stands in a [Query] for the statuses that are open.
const AnyOpen Status = "open"

var urgency = Statuses()

// rank is what a finding is sorted by. Ranks sort much faster than findings, which
// do not fit the cache.
type rank struct {
	major, minor int64
	text         string
	index        int
}

var orders = map[string]func(*Finding) rank{
	"status": func(f *Finding) rank {
		return rank{major: int64(slices.Index(urgency, f.Status)*numConcerns + f.concern()), minor: -int64(f.Hits)}
	},
	"hits":       func(f *Finding) rank { return rank{major: -int64(f.Hits)} },
	"size":       func(f *Finding) rank { return rank{major: int64(f.Instructions)} },
	"first-seen": func(f *Finding) rank { return rank{major: -f.FirstSeen.UnixNano()} },
	"last-seen":  func(f *Finding) rank { return rank{major: -f.LastSeen.UnixNano()} },
	"title":      func(f *Finding) rank { return rank{text: f.Title} },
}

// The concerns of a maintainer, the greatest first.
const (
	wrongByDefault = iota // a wrong value or exit under a pipeline that users run
	crashByDefault
	wrongOtherwise // with passes in an order of the fuzzer's
	lessDefined    // new poison, undef or undefined behaviour, or the bits of a NaN, which may never show
	crashOtherwise
	numConcerns
)

func (f *Finding) concern() int {
	isOdd := strings.Contains(f.Target, "-passes=") && !strings.Contains(f.Target, "default<") || strings.Contains(f.Target, "-global-isel")
	switch {
	case f.Kind != oracle.Miscompile && isOdd:
		return crashOtherwise
	case f.Kind != oracle.Miscompile:
		return crashByDefault
	case strings.HasPrefix(f.Failure.Message, "new ") || strings.Contains(f.Failure.Condition, "NaN"):
		return lessDefined
	case isOdd:
		return wrongOtherwise
	}
	return wrongByDefault
}

// Sorts names the orders of a [Query].
func Sorts() []string { return slices.Sorted(maps.Keys(orders)) }

// Kinds returns the kinds of findings.
func Kinds() []oracle.Kind {
	return []oracle.Kind{oracle.Miscompile, oracle.Crash, oracle.Invalid, oracle.Hang}
}

// Check returns an error if the query names a status, kind or order that there is not.
func (q Query) Check() error {
	return cmp.Or(oneOf("status", append(Statuses(), AnyOpen), q.Statuses...), oneOf("kind", Kinds(), q.Kinds...), oneOf("order", Sorts(), cmp.Or(q.Sort, "status")),
		oneOf("compiler", []string{stock, embedded}, cmp.Or(q.Compiler, stock)))
}

const stock, embedded = "llvm", "embedded"

// ParseTime reads an age such as 24h or 7d, or a date. It returns the zero time for no text.
func ParseTime(text string, now time.Time) (time.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, nil
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		return now.AddDate(0, 0, -int(days)), nil
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("a time is an age such as 24h or 7d, or a date such as 2026-01-31, not %q", text)
}

func hasText(text, lowerPart string) bool {
	return lowerPart == "" || strings.Contains(strings.ToLower(text), lowerPart)
}

// selector returns whether the query selects a finding.
func (q Query) selector() func(*Finding) bool {
	words, backends := strings.Fields(strings.ToLower(q.Text)), map[string]string{}
	target, pass := strings.ToLower(strings.TrimSpace(q.Target)), strings.ToLower(strings.TrimSpace(q.Pass))
	backendOf := func(f *Finding) string {
		if _, known := backends[f.Target]; !known {
			backends[f.Target] = oracle.BackendOf(f.Target)
		}
		return cmp.Or(backends[f.Target], f.Failure.Backend)
	}
	inSpan := func(at time.Time) bool { return !at.Before(q.Since) && (q.Until.IsZero() || !at.After(q.Until)) }
	return func(f *Finding) bool {
		lacks := func(word string) bool {
			return !hasText(f.Title, word) && !strings.Contains(f.ID, word) && !hasText(f.Note, word) && !hasText(f.Link, word)
		}
		status := len(q.Statuses) == 0 || slices.Contains(q.Statuses, f.Status) || f.Status.IsOpen() && slices.Contains(q.Statuses, AnyOpen)
		return status && (len(q.Kinds) == 0 || slices.Contains(q.Kinds, f.Kind)) && (inSpan(f.FirstSeen) || inSpan(f.Changed)) &&
			(q.Compiler == "" || strings.HasPrefix(f.Target, embedded) == (q.Compiler == embedded)) &&
			(q.Backend == "" || strings.EqualFold(backendOf(f), q.Backend)) &&
			hasText(f.Target, target) && hasText(f.Pass, pass) && !slices.ContainsFunc(words, lacks)
	}
}

// List returns the findings that a query selects.
func (db *DB) List(q Query) ([]Finding, error) {
	view, err := db.View(q)
	list := make([]Finding, len(view))
	for i, f := range view {
		list[i] = *f
	}
	return list, err
}

// View is [DB.List] with no copies. The findings are shared, and must not be changed.
func (db *DB) View(q Query) ([]*Finding, error) {
	var all []*Finding
	if err := q.Check(); err != nil {
		return nil, err
	}
	err := db.file.View(func(tx *store.Tx) error {
		all = db.listed.All(tx, findings)
		return nil
	})
	return q.order(all), err
}

// apply is [Query.order] for copies.
func (q Query) apply(all []Finding) []Finding {
	view, list := make([]*Finding, len(all)), make([]Finding, 0, len(all))
	for i := range all {
		view[i] = &all[i]
	}
	for _, f := range q.order(view) {
		list = append(list, *f)
	}
	return list
}

// order selects and sorts findings. Equal ones keep their order.
func (q Query) order(all []*Finding) []*Finding {
	ranks, rankOf, selects := make([]rank, 0, len(all)), orders[cmp.Or(q.Sort, "status")], q.selector()
	for i, f := range all {
		if selects(f) {
			r := rankOf(f)
			r.index = i
			ranks = append(ranks, r)
		}
	}
	slices.SortFunc(ranks, func(a, b rank) int {
		if a.major != b.major {
			return cmp.Compare(a.major, b.major)
		}
		return cmp.Or(cmp.Compare(a.minor, b.minor), strings.Compare(a.text, b.text), a.index-b.index)
	})
	list := make([]*Finding, len(ranks))
	for i, r := range ranks {
		list[i] = all[r.index]
	}
	return list
}
