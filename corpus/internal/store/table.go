package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strings"

	fastjson "github.com/segmentio/encoding/json" // which lists findings several times as fast
)

// Table is a bucket of structs as JSON objects. Members that T lacks, which a
// later irsift wrote, survive.
type Table[T any] Bucket

// Get returns the zero T and false if there is no such record.
func (t Table[T]) Get(tx *Tx, key string) (value T, ok bool) {
	record := tx.Get(Bucket(t), key)
	if record != nil {
		t.check(tx, key, json.Unmarshal(record, &value))
	}
	return value, record != nil
}

// All returns the records whose keys have a prefix, in order.
func (t Table[T]) All(tx *Tx, prefix string) []T {
	var records [][]byte
	for _, record := range tx.All(Bucket(t), prefix) {
		records = append(records, record)
	}
	values := make([]T, len(records))
	for i, record := range records {
		t.check(tx, prefix+"...", fastjson.Unmarshal(record, &values[i]))
	}
	return values
}

// Put stores a record.
func (t Table[T]) Put(tx *Tx, key string, value T) {
	members := t.unknown(tx, key)
	record, err := json.Marshal(value)
	tx.fail(err)
	maps.Copy(members, t.members(tx, key, record))
	t.put(tx, key, members)
}

// Inherit gives a record the unknown members of another, where it lacks them.
func (t Table[T]) Inherit(tx *Tx, key string, from *Tx, fromKey string) {
	if theirs := t.unknown(from, fromKey); len(theirs) > 0 {
		maps.Copy(theirs, t.members(tx, key, tx.Get(Bucket(t), key)))
		t.put(tx, key, theirs)
	}
}

func (t Table[T]) unknown(tx *Tx, key string) map[string]json.RawMessage {
	members := t.members(tx, key, tx.Get(Bucket(t), key))
	for field := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		delete(members, name)
	}
	return members
}

func (t Table[T]) members(tx *Tx, key string, record []byte) map[string]json.RawMessage {
	var members map[string]json.RawMessage
	if record != nil {
		t.check(tx, key, json.Unmarshal(record, &members))
	}
	if members == nil {
		return map[string]json.RawMessage{}
	}
	return members
}

func (t Table[T]) put(tx *Tx, key string, members map[string]json.RawMessage) {
	record, err := json.Marshal(members)
	tx.fail(err)
	tx.Put(Bucket(t), key, record)
}

func (t Table[T]) check(tx *Tx, key string, err error) {
	if err != nil {
		tx.Damaged(fmt.Sprintf("record %.40q of its %s: %v", key, string(t), err))
	}
}
