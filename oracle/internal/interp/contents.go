package interp

import (
	endian "encoding/binary"
	"math/bits"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// contents holds an object's bytes. A byte with no mark is just its data.
type contents struct {
	spans map[uint64]storedSpan // by where they start

	data, free, marks []byte
	origins           []uint32      // of the bytes marked as part of an address
	tags              []*tagHistory // of each byte
}

// A byte's mark is its state, these, and above them its place in an address.
const (
	markFree    = 4
	markAddress = 8
	placeShift  = 4
)

// resize makes size bytes, whose data and marks are the caller's to set.
func (c *contents) resize(size uint64, from *storage) {
	all := c.data[:cap(c.data)]
	if all == nil || uint64(len(all)) < 3*size {
		all = from.newBytes(3 * size)
	}
	*c = contents{data: all[:size], free: all[size : 2*size], marks: all[2*size : 3*size]}
}

// reset makes size bytes of undef.
func (c *contents) reset(size uint64, from *storage) {
	c.resize(size, from)
	c.set(0, size, cell{free: 0xff, taint: taint{state: undef}})
}

// set fills bytes with a cell of eight bits.
func (c *contents) set(at, n uint64, value cell) {
	mark := byte(value.state)
	if value.free != 0 {
		mark |= markFree
	}
	fillBytes(c.data[at:at+n], byte(value.bits))
	fillBytes(c.free[at:at+n], byte(value.free))
	fillBytes(c.marks[at:at+n], mark)
	if c.spans != nil {
		c.forgetSpans(at, n)
	}
}

func fillBytes(list []byte, value byte) {
	done := min(len(list), 16)
	for fill(list[:done], value); done < len(list); {
		done += copy(list[done:], list[:done])
	}
}

// loadBytes reads a little-endian number of up to eight bytes.
func loadBytes(list []byte) (n uint64) {
	switch len(list) {
	case 8:
		return endian.LittleEndian.Uint64(list)
	case 4:
		return uint64(endian.LittleEndian.Uint32(list))
	}
	for i, b := range list {
		n |= uint64(b) << (8 * i)
	}
	return n
}

func storeBytes(list []byte, n uint64) {
	switch len(list) {
	case 8:
		endian.LittleEndian.PutUint64(list, n)
	case 4:
		endian.LittleEndian.PutUint32(list, uint32(n))
	default:
		for i := range list {
			list[i] = byte(n >> (8 * i))
		}
	}
}

// ordered swaps the n bytes of a number if the layout is big-endian.
func (m *machine) ordered(value, n uint64) uint64 {
	if m.layout.BigEndian() {
		return bits.ReverseBytes64(value) >> (64 - 8*n)
	}
	return value
}

func (c *contents) needOrigins() {
	if c.origins == nil {
		c.origins = make([]uint32, len(c.data))
	}
}

func (c *contents) copyFrom(at uint64, src *contents, from, n uint64) {
	copy(c.data[at:at+n], src.data[from:])
	copy(c.free[at:at+n], src.free[from:])
	copy(c.marks[at:at+n], src.marks[from:])
	if c.spans != nil || src.spans != nil {
		c.copySpans(at, src, from, n)
	}
	if src.origins != nil {
		c.needOrigins()
		copy(c.origins[at:at+n], src.origins[from:])
	}
}

// byteAt returns one byte as a number.
func (m *machine) byteAt(c *contents, at uint64) cell {
	switch mark := c.marks[at]; {
	case mark&markFree != 0:
		return cell{bits: uint64(c.data[at]), free: uint64(c.free[at]), taint: taint{state: state(mark) & undef}}
	case state(mark)&poison != 0:
		return poisonCell
	case mark&markAddress != 0 && m.hasFreeAddress(m.object(c.origins[at])):
		return unknown(8, 0)
	}
	return cell{bits: uint64(c.data[at])}
}

// order returns where byte i of a scalar of n bytes lies.
func (m *machine) order(i, n uint64) uint64 {
	if m.layout.BigEndian() {
		return n - 1 - i
	}
	return i
}

// readScalar reads up to eight whole bytes.
func (m *machine) readScalar(c *contents, at, n uint64, isPointer bool) cell {
	r, marks := cell{bits: m.ordered(loadBytes(c.data[at:at+n]), n)}, loadBytes(c.marks[at:at+n])
	if marks == 0 {
		return r
	}
	if marks&markAddress != 0 && (isPointer || m.mode == Every) && m.holdsAddress(c, at, n) {
		r.origin = c.origins[at]
		return r
	}
	r = cell{}
	for i := range n {
		b := m.byteAt(c, at+m.order(i, n))
		r.bits, r.free, r.state = r.bits|b.bits<<(8*i), r.free|b.free<<(8*i), r.state|b.state
	}
	if r.isPoison() {
		return poisonCell
	}
	if c.spans != nil && !isPointer {
		return c.loadSpan(at, n, r)
	}
	return r
}

// addressMark numbers the bytes of an address down to zero, so that a part of
// one is never taken for the whole.
func addressMark(i, n uint64) byte {
	mark := markAddress | byte(n-1-i)<<placeShift
	if i == 0 {
		mark |= 1 << 7
	}
	return mark
}

func (m *machine) holdsAddress(c *contents, at, n uint64) bool {
	for i := range n {
		if c.marks[at+i] != addressMark(i, n) || c.origins[at+i] != c.origins[at] {
			return false
		}
	}
	return true
}

func (m *machine) writeScalar(c *contents, at, n uint64, value *cell) {
	if value.origin != 0 && value.free != 0 {
		value = new(m.number(*value, int(8*n)))
	}
	const everyByte = 0x0101010101010101
	storeBytes(c.data[at:at+n], m.ordered(value.bits, n))
	storeBytes(c.marks[at:at+n], uint64(value.state&poison)*everyByte)
	for i := uint64(0); value.free != 0 && i < n; i++ {
		if j, free := at+m.order(i, n), byte(value.free>>(8*i)); free != 0 {
			c.free[j], c.marks[j] = free, markFree|byte(value.state)
		}
	}
	if value.free != 0 && (c.spans != nil || value.wide != nil) {
		c.storeSpan(at, n, value)
	}
	if value.origin != 0 {
		m.escape(value.origin)
		c.needOrigins()
		for i := range n {
			c.marks[at+i], c.origins[at+i] = addressMark(i, n), value.origin
		}
	}
}

// scratchCells returns cells that are the caller's until it runs another instruction.
func (m *machine) scratchCells(n uint64) []cell {
	m.scratch = slices.Grow(m.scratch[:0], int(n))[:n]
	return m.scratch
}

func isSimple(width int) bool { return width <= 64 && width%8 == 0 }

// read loads a value of any type, and returns the rest of dst.
func (m *machine) read(o *object, at uint64, t *ir.Type, dst []cell) []cell {
	if t.IsAggregate() {
		for i := range t.Len() {
			dst = m.read(o, at+m.layout.Offset(t, i), t.Member(i), dst)
		}
		return dst
	}
	lanes, width := dst[:max(t.Len(), 1)], m.layout.Bits(t.Scalar())
	if size := uint64(width / 8); isSimple(width) {
		for i := range lanes {
			lanes[i] = m.readScalar(&o.contents, at+uint64(i)*size, size, t.Scalar().IsPointer())
		}
		return dst[len(lanes):]
	}
	bytes := m.scratchCells(m.layout.StoreSize(t))
	for i := range bytes {
		bytes[i] = m.byteAt(&o.contents, at+uint64(i))
	}
	m.regroup(lanes, width, bytes, 8)
	// A type that ends inside a byte can only be loaded from a store of itself,
	// which leaves the rest of that byte undef.
	if used := len(lanes) * width % 8; used != 0 && m.mode == Every {
		last := bytes[m.order(uint64(len(bytes)-1), uint64(len(bytes)))]
		if last.free|lowBits(used) != 0xff {
			fill(lanes, poisonCell)
		}
	}
	return dst[len(lanes):]
}

// write stores a value of any type, and returns the rest of src.
func (m *machine) write(o *object, at uint64, t *ir.Type, src []cell) []cell {
	if t.IsAggregate() {
		o.set(at, m.layout.StoreSize(t), unknown(8, undef)) // for the padding
		for i := range t.Len() {
			src = m.write(o, at+m.layout.Offset(t, i), t.Member(i), src)
		}
		return src
	}
	lanes, width := src[:max(t.Len(), 1)], m.layout.Bits(t.Scalar())
	src = src[len(lanes):]
	if size := uint64(width / 8); isSimple(width) {
		for i := range lanes {
			m.writeScalar(&o.contents, at+uint64(i)*size, size, &lanes[i])
		}
		return src
	}
	if m.mode == One && len(lanes) > 1 && width%8 != 0 {
		// A poison lane must not spoil the others in its byte.
		lanes = slices.Clone(lanes)
		for i := range lanes {
			if lanes[i].isPoison() {
				lanes[i] = unknown(width, undef)
			}
		}
	}
	bytes := m.scratchCells(m.layout.StoreSize(t))
	m.regroup(bytes, 8, lanes, width)
	for i := range bytes {
		m.writeScalar(&o.contents, at+uint64(i), 1, &bytes[i])
	}
	return src
}
