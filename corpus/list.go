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

var orders = map[string]func(a, b *Finding) int{
	"status": func(a, b *Finding) int {
		if a.Status == b.Status {
			return b.Hits - a.Hits
		}
		return slices.Index(urgency, a.Status) - slices.Index(urgency, b.Status)
	},
	"hits":       func(a, b *Finding) int { return b.Hits - a.Hits },
	"size":       func(a, b *Finding) int { return a.Instructions - b.Instructions },
	"first-seen": func(a, b *Finding) int { return b.FirstSeen.Compare(a.FirstSeen) },
	"last-seen":  func(a, b *Finding) int { return b.LastSeen.Compare(a.LastSeen) },
	"title":      func(a, b *Finding) int { return strings.Compare(a.Title, b.Title) },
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

func (q Query) apply(all []Finding) []Finding {
	var selected []*Finding // which sort faster than the large structs
	for i := range all {
		if q.selects(&all[i]) {
			selected = append(selected, &all[i])
		}
	}
	order := orders[cmp.Or(q.Sort, "status")]
	slices.SortFunc(selected, func(a, b *Finding) int {
		if n := order(a, b); n != 0 {
			return n
		}
		return strings.Compare(a.ID, b.ID)
	})
	list := make([]Finding, len(selected))
	for i, f := range selected {
		list[i] = *f
	}
	return list
}
