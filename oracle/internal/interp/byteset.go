package interp

// byteSet has a bit for each byte, under its address divided by 64.
type byteSet map[uint64]uint64

// eachWord calls do with the bits of a range of bytes, 64 at a time.
func eachWord(at, size uint64, do func(word, bits uint64)) {
	for end := at + size; at < end; at = at&^63 + 64 {
		do(at/64, lowBits(int(min(end-at, 64)))<<(at%64))
	}
}

func (s byteSet) add(at, size uint64) {
	eachWord(at, size, func(word, bits uint64) { s[word] |= bits })
}

func (s byteSet) remove(at, size uint64) {
	eachWord(at, size, func(word, bits uint64) {
		s[word] &^= bits
		if s[word] == 0 {
			delete(s, word)
		}
	})
}

func (s byteSet) has(at uint64) bool { return s[at/64]>>(at%64)&1 != 0 }
