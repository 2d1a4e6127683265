package corpus

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/irsift/irsift/corpus/internal/store"
	"github.com/irsift/irsift/oracle"
)

// Query selects and orders findings. The zero Query gives all, the most urgent first.
type Query struct {
	Statuses []Status
	Kinds    []oracle.Kind
	// Target is a part of the target, and Text of the ID, title, note or link, in
	// either case.
	Target, Text string
	// Since keeps those that were found, or changed their status, from then on.
	Since time.Time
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
		return rank{major: int64(slices.Index(urgency, f.Status)), minor: -int64(f.Hits)}
	},
	"hits":       func(f *Finding) rank { return rank{major: -int64(f.Hits)} },
	"size":       func(f *Finding) rank { return rank{major: int64(f.Instructions)} },
	"first-seen": func(f *Finding) rank { return rank{major: -f.FirstSeen.UnixNano()} },
	"last-seen":  func(f *Finding) rank { return rank{major: -f.LastSeen.UnixNano()} },
	"title":      func(f *Finding) rank { return rank{text: f.Title} },
}

// Sorts names the orders of a [Query].
func Sorts() []string { return slices.Sorted(maps.Keys(orders)) }

// Kinds returns the kinds of findings.
func Kinds() []oracle.Kind {
	return []oracle.Kind{oracle.Miscompile, oracle.Crash, oracle.Invalid, oracle.Hang}
}

// Check returns an error if the query names a status, kind or order that there is not.
func (q Query) Check() error {
	return cmp.Or(oneOf("status", append(Statuses(), AnyOpen), q.Statuses...), oneOf("kind", Kinds(), q.Kinds...), oneOf("order", Sorts(), cmp.Or(q.Sort, "status")))
}

func (q Query) selects(f *Finding) bool {
	has := func(part string, texts ...string) bool {
		return part == "" || slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(part)) })
	}
	status := len(q.Statuses) == 0 || slices.Contains(q.Statuses, f.Status) || f.Status.IsOpen() && slices.Contains(q.Statuses, AnyOpen)
	return status && (len(q.Kinds) == 0 || slices.Contains(q.Kinds, f.Kind)) &&
		(!f.FirstSeen.Before(q.Since) || !f.Changed.Before(q.Since)) && has(q.Target, f.Target) && has(q.Text, f.ID, f.Title, f.Note, f.Link)
}

// List returns the findings that a query selects.
func (db *DB) List(q Query) ([]Finding, error) {
	if err := q.Check(); err != nil {
		return nil, err
	}
	var all []Finding
	err := db.file.View(func(tx *store.Tx) error {
		all = findings.All(tx, "")
		return nil
	})
	return q.apply(all), err
}

// apply selects and sorts findings. Equal ones keep their order.
func (q Query) apply(all []Finding) []Finding {
	ranks, rankOf := make([]rank, 0, len(all)), orders[cmp.Or(q.Sort, "status")]
	for i := range all {
		if q.selects(&all[i]) {
			r := rankOf(&all[i])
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
	list := make([]Finding, len(ranks))
	for i, r := range ranks {
		list[i] = all[r.index]
	}
	return list
}
