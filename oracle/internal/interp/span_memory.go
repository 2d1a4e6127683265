package interp

import "maps"

// This file keeps a span with a value that is stored, so that a load or a comparison of memory has it too.

// storedSpan is a span in memory. It holds while the bytes there have the same known and free bits.
type storedSpan struct {
	span             *valueSpan
	size, bits, free uint64
}

// spansAt lists where the spans start that overlap some bytes, in a time that neither number alone decides.
func (c *contents) spansAt(at, n uint64) (starts []uint64) {
	const longest = 8
	note := func(start uint64) {
		if size := c.spans[start].size; size > 0 && start+size > at && start < at+n {
			starts = append(starts, start)
		}
	}
	if n > uint64(len(c.spans)) {
		for start := range c.spans {
			note(start)
		}
		return starts
	}
	for start := at - min(at, longest-1); start < at+n; start++ {
		note(start)
	}
	return starts
}

// forgetSpans must go with each write of free bits, which might leave the bytes looking as they did.
func (c *contents) forgetSpans(at, n uint64) {
	for _, start := range c.spansAt(at, n) {
		delete(c.spans, start)
	}
}

func (c *contents) copySpans(at uint64, src *contents, from, n uint64) {
	copied := map[uint64]storedSpan{}
	for _, start := range src.spansAt(from, n) {
		if s := src.spans[start]; start >= from && start+s.size <= from+n {
			copied[at+start-from] = s
		}
	}
	c.forgetSpans(at, n)
	if c.spans == nil {
		c.spans = copied
		return
	}
	maps.Copy(c.spans, copied)
}

func (c *contents) storeSpan(at, n uint64, value *cell) {
	c.forgetSpans(at, n)
	if value.span() == nil {
		return
	}
	if c.spans == nil {
		c.spans = map[uint64]storedSpan{}
	}
	c.spans[at] = storedSpan{value.span(), n, value.bits, value.free}
}

func (c *contents) loadSpan(at, n uint64, value cell) cell {
	if s := c.spans[at]; s.size == n && s.bits == value.bits && s.free == value.free {
		return value.within(s.span)
	}
	return value
}

// straysFromSpan reports whether a span starts at a place in the source's memory, and the output has a number outside it.
func (c comparison) straysFromSpan(want *contents, at uint64, got *object, there uint64) (allowed, found string, strays bool) {
	size := want.spans[at].size
	if size == 0 || size > got.size-there {
		return "", "", false
	}
	bounded, number := c.want.readScalar(want, at, size, false), c.got.readScalar(&got.contents, there, size, false)
	if number.isPoison() || bounded.admits(number) {
		return "", "", false
	}
	s := bounded.span()
	return s.String(), s.show(number.bits), true
}
