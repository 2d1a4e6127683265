package store

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
)

// bbolt trusts the numbers in its pages. Even its own check takes all memory on a
// cycle of pages or a huge count, so these are checked first, in its file format 2.
const (
	headerSize       = 16 // ID, kind, count of elements, count of further pages
	bucketSize       = 16 // root page, sequence
	elementSize      = 16
	freelistInMeta   = headerSize + 32
	branchPage       = 0x01
	leafPage         = 0x02
	freelistPage     = 0x10
	noFreelist       = math.MaxUint64
	countIsElsewhere = math.MaxUint16
)

var order = binary.NativeEndian

// pages walks a file once. Its first problem stops it.
type pages struct {
	file    io.ReaderAt
	size    uint64
	seen    []bool
	problem string
	// quick takes the siblings of a leaf for leaves, unread. That is enough for reading.
	quick bool
}

type page struct{ id, kind, count, length uint64 }

// checkPages returns an error unless its pages form trees within the file.
func (tx *Tx) checkPages(quick bool) error {
	file, err := os.Open(tx.file.path)
	if err != nil {
		return err
	}
	defer file.Close()
	p := pages{file: file, quick: quick, size: uint64(tx.bolt.DB().Info().PageSize)}
	p.seen = make([]bool, uint64(tx.bolt.Size())/p.size)
	p.freelist(order.Uint64(p.read(uint64(tx.bolt.ID()%2), freelistInMeta+8)[freelistInMeta:]))
	if p.tree(uint64(tx.bolt.Cursor().Bucket().RootPage()), true); p.problem != "" {
		return tx.file.damaged(p.problem)
	}
	return nil
}

func (p *pages) demand(sound bool, id uint64) bool {
	if !sound && p.problem == "" {
		p.problem = fmt.Sprintf("page %d makes no sense", id)
	}
	return p.problem == ""
}

func (p *pages) read(id, length uint64) []byte {
	data := make([]byte, length)
	_, err := p.file.ReadAt(data, int64(id*p.size))
	p.demand(err == nil, id)
	return data
}

// claim reads the header of a page that nothing else may use.
func (p *pages) claim(id uint64) (h page, ok bool) {
	total := uint64(len(p.seen))
	if !p.demand(id < total, id) {
		return h, false
	}
	header := p.read(id, headerSize)
	span := 1 + uint64(order.Uint32(header[12:]))
	for n := id; n < id+span && p.demand(n < total && !p.seen[n], id); n++ {
		p.seen[n] = true
	}
	h = page{order.Uint64(header), uint64(order.Uint16(header[8:])), uint64(order.Uint16(header[10:])), span * p.size}
	return h, p.demand(h.id == id, id)
}

// tree checks a tree of buckets, or else of records, which have their checksums.
func (p *pages) tree(id uint64, ofBuckets bool) (isLeaf bool) {
	h, ok := p.claim(id)
	fits := headerSize+h.count*elementSize <= h.length
	if !ok || !p.demand(fits && (h.kind == leafPage || h.kind == branchPage && h.count > 0), id) || h.kind == leafPage && !ofBuckets {
		return true
	}
	data, overLeaves := p.read(id, h.length), false
	for i := range h.count {
		element := data[headerSize+i*elementSize:]
		field := func(n int) uint64 { return uint64(order.Uint32(element[4*n:])) }
		if h.kind == branchPage { // the key's offset and size, and the child
			child := order.Uint64(element[8:])
			sound := p.demand(field(0)+field(1) <= uint64(len(element)) && child < uint64(len(p.seen)) && !p.seen[child], id)
			if sound && (!overLeaves || !p.quick || ofBuckets) {
				overLeaves = p.tree(child, ofBuckets)
			}
		} else if value := field(1) + field(2); p.demand(value+field(3) <= uint64(len(element)), id) { // flags, offset, two sizes
			p.bucket(id, element[value:][:field(3)])
		}
	}
	return h.kind == leafPage
}

func (p *pages) bucket(parent uint64, value []byte) {
	switch {
	case !p.demand(len(value) >= bucketSize, parent):
	case order.Uint64(value) != 0:
		p.tree(order.Uint64(value), false)
	default: // its one page follows
		p.demand(len(value) >= bucketSize+headerSize && order.Uint16(value[bucketSize+8:]) == leafPage, parent)
	}
}

func (p *pages) freelist(id uint64) {
	if id == noFreelist {
		return
	}
	h, ok := p.claim(id)
	if !ok || !p.demand(h.kind == freelistPage, id) {
		return
	}
	ids := p.read(id, h.length)[headerSize:]
	if h.count == countIsElsewhere {
		h.count, ids = order.Uint64(ids), ids[8:]
	}
	for i := uint64(0); i < h.count && p.demand(i < uint64(len(ids)/8), id); i++ {
		p.demand(order.Uint64(ids[8*i:]) < uint64(len(p.seen)), id)
	}
}
