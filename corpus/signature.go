package corpus

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/corpus/internal/store"
	"github.com/irsift/irsift/oracle"
)

// Two explained miscompiles are one bug if they differ only in their operations, and those
// of one are among the other's; see [oracle.Failure]. So the signatures bucket also lists
// the sets of operations of each family, under its familyPrefix.

// identity is what a finding is filed under.
type identity struct {
	signature string
	failure   oracle.Failure
}

func (f Finding) identity() identity  { return identity{f.Signature, f.Failure} }
func (s Sighting) identity() identity { return identity{s.Signature, s.Failure} }

func familyPrefix(f oracle.Failure) string {
	f.Operations = nil
	return "kin/" + digest(strings.TrimSuffix(f.Signature(), "|")) + "/"
}

// operationSeparator joins the operations in a key.
const operationSeparator = ", "

func familyKey(f oracle.Failure) string {
	return familyPrefix(f) + strings.Join(f.Operations, operationSeparator)
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(op string) bool { return !slices.Contains(all, op) })
}

// relatedKey returns the key of the first related failure, or "", and whether that has more operations.
func relatedKey(tx *store.Tx, f oracle.Failure) (key string, larger bool) {
	if f.Change == "" {
		return "", false
	}
	prefix, ours := familyPrefix(f), f.Operations
	if len(ours) == 0 { // which says nothing, and so is related only to its like
		ours = []string{""}
	}
	for _, key := range tx.Keys(signatures, prefix) {
		theirs := strings.Split(key[len(prefix):], operationSeparator)
		if within(theirs, ours) || within(ours, theirs) {
			return key, len(theirs) > len(ours)
		}
	}
	return "", false
}

func bySignature(tx *store.Tx, sought identity) Finding {
	id := tx.Get(signatures, digest(sought.signature))
	if id == nil {
		if key, _ := relatedKey(tx, sought.failure); key != "" {
			id = tx.Get(signatures, key)
		}
	}
	return load(tx, string(id))
}

// fileSignature leads a signature to a finding. Of related sets of operations only
// the least is listed, so that a chain of them cannot join two bugs.
func fileSignature(tx *store.Tx, filed identity, id string) {
	tx.Put(signatures, digest(filed.signature), []byte(id))
	f := filed.failure
	key, larger := relatedKey(tx, f)
	if larger {
		tx.Delete(signatures, key)
	}
	if f.Change != "" && (key == "" || larger) {
		tx.Put(signatures, familyKey(f), []byte(id))
	}
}
