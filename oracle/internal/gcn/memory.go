package gcn

import (
	"fmt"
	"math"
)

type region struct {
	base     uint64
	data     []byte
	readOnly bool
	unknown  bool // its initialiser was not understood
}

// overread is how far around an object a load may reach, for garbage. A compiler
// may widen a load to the alignment that it knows, as that cannot cross a page.
const overread = 64

const garbageByte = 0xcd

func (r *region) near(address uint64) bool {
	return address+overread-r.base < uint64(len(r.data))+2*overread
}

// transfer loads or stores the bytes at an address.
func (r *region) transfer(address uint64, data []byte, stores bool, name string) {
	at := address - r.base
	inside := at < uint64(len(r.data)) && at+uint64(len(data)) <= uint64(len(r.data))
	switch {
	case stores && (r.readOnly || !inside), !inside && (!r.near(address) || len(r.data) == 0):
		fault(BadAccess, fmt.Sprintf("%d bytes at offset %d are outside the %d that it may touch of %s", len(data), int64(at), len(r.data), name))
	case stores:
		copy(r.data[at:], data)
	case inside:
		copy(data, r.data[at:])
	default:
		for i := range data {
			if data[i] = garbageByte; at+uint64(i) < uint64(len(r.data)) {
				data[i] = r.data[at+uint64(i)]
			}
		}
	}
}

func (w *wave) globalAccess(address uint64, data []byte, stores bool) {
	for _, r := range w.global {
		if r.near(address) {
			r.transfer(address, data, stores, "a buffer")
			return
		}
	}
	i := (address + overread - dataStart) / dataGap
	if i >= uint64(len(w.regions)) {
		fault(BadAccess, fmt.Sprintf("there is no memory at %#x", address))
	}
	if stores {
		refuse("a store to a global variable")
	}
	w.regions[i].transfer(address, data, false, "a global")
}

// privateAccess reaches a lane's bytes, which lie in every nth dword from base.
func (w *wave) privateAccess(base uint64, offset uint32, lane, n int, data []byte, stores bool) {
	for len(data) > 0 {
		at := int64(int32(offset))
		address := base + uint64(at>>2*4*int64(n)+int64(4*lane)+at&3)
		size := min(len(data), 4-int(at&3))
		if end := w.scratch.base + uint64(len(w.scratch.data)); stores || address-end >= 16*uint64(n) { // a widened load
			w.scratch.transfer(address, data[:size], stores, "the wave's scratch")
		}
		data, offset = data[size:], offset+uint32(size)
	}
}

// flatAccess returns the queue that serves the address.
func (w *wave) flatAccess(address uint64, lane int, data []byte, stores bool) queue {
	switch address &^ math.MaxUint32 {
	case sharedAperture:
		w.lds.transfer(address&math.MaxUint32, data, stores, "the LDS")
		return localMemory
	case privateAperture:
		w.privateAccess(w.scratch.base, uint32(address), lane, w.arch.WaveSize, data, stores)
	default:
		w.globalAccess(address, data, stores)
	}
	return vectorMemory
}

// The fields of a buffer descriptor's second and fourth words.
const (
	swizzled         = 1 << 31
	addsLane         = 1 << 23
	indexStrideShift = 21
)

type descriptor [4]uint32

func (w *wave) descriptor(o operand) (d descriptor) {
	for i := range d {
		d[i] = *w.scalar(o.first + i)
	}
	return d
}

func (d descriptor) base() uint64   { return uint64(d[0]) | uint64(d[1]&0xffff)<<32 }
func (d descriptor) stride() uint32 { return d[1] >> 16 & 0x3fff }
