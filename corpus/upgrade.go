package corpus

import (
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/corpus/internal/store"
	"github.com/irsift/irsift/oracle"
)

// The first release stored a signature with no [oracle.Failure] behind it, and named some
// failures in ways that split one bug or joined two. This file brings such findings up to
// date, and is the only place that takes a signature apart.
//
// The old signature gives the failure as it was. [oracle.Failure.Reread] names it anew from
// the stored case and stderr, so no compiler is needed. The new signature is then led to the
// same ID. Nothing is removed, and so the first release can go on using the file.

var backendSuffix = regexp.MustCompile(`^(.*) on (\S+)$`)

// parseSignature reads "kind|tool|pass|key", to which a reduced miscompile adds
// "|change|operations". It returns the zero Failure for any other text.
func parseSignature(signature string) (f oracle.Failure) {
	fields := strings.SplitN(signature, "|", 4)
	if len(fields) < 4 {
		return f
	}
	f = oracle.Failure{Kind: oracle.Kind(fields[0]), Tool: fields[1], Pass: fields[2], Key: fields[3]}
	if explained := strings.Split(f.Key, "|"); f.Kind == oracle.Miscompile && len(explained) == 3 && explained[1] != "" {
		f.Key, f.Change = explained[0], explained[1]
		if explained[2] != "" {
			f.Operations = strings.Split(explained[2], operationSeparator)
		}
	}
	if suffix := backendSuffix.FindStringSubmatch(f.Key); f.Tool == "llc" && suffix != nil {
		f.Key, f.Backend = suffix[1], suffix[2]
	}
	return f
}

// isCurrent is false too if the first release has changed a signature, and left the failure as it was.
func (i identity) isCurrent() bool {
	return i.failure.IsCurrent() && i.failure.Signature() == i.signature
}

func (i identity) upgraded(e Evidence, reduced bool) identity {
	if i.isCurrent() {
		return i
	}
	old := i.failure
	if old.IsCurrent() || old.Signature() != i.signature {
		old = parseSignature(i.signature)
	}
	if old.Kind == "" { // a caller's own
		return identity{signature: i.signature}
	}
	now := old.Reread(oracle.Stored{Case: e.Case, Detail: e.Detail, Before: e.Before, After: e.After, Reduced: reduced})
	return identity{now.Signature(), now}
}

func (f Finding) upgraded(e Evidence) Finding {
	now := f.identity().upgraded(e, f.Reduced)
	f.Signature, f.Failure = now.signature, now.failure
	return f
}

func (s Sighting) upgraded() Sighting {
	now := s.identity().upgraded(s.Evidence, false)
	s.Signature, s.Failure = now.signature, now.failure
	return s
}

// loadUpgraded reads the evidence only if it is needed, and writes nothing.
func loadUpgraded(tx *store.Tx, f Finding) Finding {
	if f.identity().isCurrent() {
		return f
	}
	e, _ := evidence.Get(tx, f.ID)
	return f.upgraded(e)
}

// upgrade brings every finding up to date.
func upgrade(tx *store.Tx) {
	stale := slices.DeleteFunc(findings.All(tx, ""), func(f Finding) bool { return f.identity().isCurrent() })
	// Of two findings that prove to be one, the more urgent takes the hits.
	slices.SortStableFunc(stale, func(a, b Finding) int { return slices.Index(urgency, a.Status) - slices.Index(urgency, b.Status) })
	for _, old := range stale {
		f := loadUpgraded(tx, old)
		findings.Put(tx, f.ID, f)
		redirect(tx, old.Signature, f.Failure, f.ID)
	}
}

// oldDifferences are the keys that a miscompile had before it was reduced. Only digests of
// those signatures are stored, so they are found by trying each.
var oldDifferences = []string{
	"wrong value", "new poison", "new undef", "new undefined behaviour", "wrong exit", "wrong output",
	"bad memory access", "missing wait", "undeclared register", "bad jump",
}

// redirect leads the new signatures of a finding to where its old ones lead, unless another finding has them.
func redirect(tx *store.Tx, oldSignature string, now oracle.Failure, id string) {
	old := parseSignature(oldSignature)
	if now.Kind == "" || now.Signature() == oldSignature {
		return
	}
	lead := func(key string, id []byte) {
		if id != nil && tx.Get(signatures, key) == nil {
			tx.Put(signatures, key, id)
		}
	}
	lead(digest(now.Signature()), []byte(id))
	if related, _ := relatedKey(tx, now); related == "" && now.Change != "" {
		lead(familyKey(now), []byte(id))
	}
	if now.Kind != oracle.Miscompile {
		now.Change, now.Condition, now.Operations = "", "", nil
		lead(digest(now.Signature()), []byte(id))
		return
	}
	for _, key := range oldDifferences {
		unreduced := func(f oracle.Failure) string {
			return digest(oracle.Failure{Kind: f.Kind, Tool: f.Tool, Pass: f.Pass, Key: key, Backend: f.Backend}.Signature())
		}
		lead(unreduced(now), tx.Get(signatures, unreduced(old)))
	}
}
