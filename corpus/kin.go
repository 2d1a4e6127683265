package corpus

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/corpus/internal/store"
	"github.com/irsift/irsift/oracle"
)

// A reduced miscompile's signature ends in operations. Two are one bug if the
// operations of one are among the other's, as [oracle.Target.Explain] says. So the
// signatures bucket also lists each family's sets of operations, under kinPrefix.

// splitSignature returns false for any other signature.
func splitSignature(signature string) (kinPrefix string, operations []string, ok bool) {
	const fields = 6
	if !strings.HasPrefix(signature, string(oracle.Miscompile)+"|") || strings.Count(signature, "|") != fields-1 {
		return "", nil, false
	}
	at := strings.LastIndexByte(signature, '|')
	return "kin/" + digest(signature[:at]) + "/", strings.Split(signature[at+1:], ", "), true
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(op string) bool { return !slices.Contains(all, op) })
}

// kinOf returns the key of the first related signature, or "", and whether that has more operations.
func kinOf(tx *store.Tx, signature string) (key string, larger bool) {
	prefix, ours, ok := splitSignature(signature)
	if !ok {
		return "", false
	}
	for _, key := range tx.Keys(signatures, prefix) {
		if theirs := strings.Split(key[len(prefix):], ", "); within(theirs, ours) || within(ours, theirs) {
			return key, len(theirs) > len(ours)
		}
	}
	return "", false
}

func bySignature(tx *store.Tx, signature string) Finding {
	id := tx.Get(signatures, digest(signature))
	if id == nil {
		if key, _ := kinOf(tx, signature); key != "" {
			id = tx.Get(signatures, key)
		}
	}
	return load(tx, string(id))
}

// fileSignature leads a signature to a finding. Of related sets of operations only
// the least is listed, so that a chain of them cannot join two bugs.
func fileSignature(tx *store.Tx, signature, id string) {
	tx.Put(signatures, digest(signature), []byte(id))
	prefix, operations, ok := splitSignature(signature)
	key, larger := kinOf(tx, signature)
	if larger {
		tx.Delete(signatures, key)
	}
	if ok && (key == "" || larger) {
		tx.Put(signatures, prefix+strings.Join(operations, ", "), []byte(id))
	}
}
