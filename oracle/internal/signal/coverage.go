package signal

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
)

// This file keeps the coverage of a compiler that was not built for it.
//
// The compiler's code is copied to a file in memory, and the first byte of each block is replaced
// by a breakpoint there. A traced process gets that copy mapped over its own code. When it
// has met a breakpoint, the byte is put back in the copy, which mends all later processes.
// So a block costs about one trap in a whole campaign, and known code runs at full speed.
// Nothing is written to disk, and nothing outlives irsift.

// Map says which blocks of one build have run. Blocks are numbered in the order of their
// addresses. It serves any number of goroutines.
type Map struct {
	build     string
	files     []codeFile
	copy      *sharedCode
	blocks    []uint32 // their places in the copy
	first     []byte   // the byte of each that its breakpoint replaces
	functions []span
	callees   [][]uint32 // of each function
	symbols   []symbol
	stretches []stretch

	refusesHandler atomic.Bool // of the system

	mu      sync.Mutex
	state   []blockState
	ran     []uint32 // in the order in which they first did
	parts   map[string]*Part
	focuses map[string]*focus
	entries map[uint32][]string // the blocks that start functions in focus, with the names that chose them
}

// codeFile is a program or a library, whose code is at a place in the copy.
type codeFile struct {
	path         string
	info         os.FileInfo
	offset, size int64
	place        uint32
	foreign      *os.File // the file itself, if another tool has breakpoints in it
}

type blockState uint8

const (
	ranEarlier blockState = 1 << iota // in another campaign
	ranNow
	inFocus
)

// Part is a named share of a build's blocks.
type Part struct {
	Name            string
	Blocks, Reached int
}

// readCode returns a map of some files that has their code, and no blocks yet.
func readCode(paths []string) (*Map, error) {
	m := &Map{parts: map[string]*Part{}, focuses: map[string]*focus{}, entries: map[uint32][]string{}}
	var size int64
	var opened []*os.File
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if err := m.addFile(file, uint32(size)); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		opened, size = append(opened, file), size+m.files[len(m.files)-1].size
		if size > largestCode {
			return nil, errors.New("its code is larger than 2 GiB")
		}
	}
	if !slices.ContainsFunc(m.stretches, func(s stretch) bool { return s.part != other }) {
		return nil, fmt.Errorf("it runs %s, which has no symbols of LLVM's passes", paths[0])
	}
	var err error
	m.copy, err = newSharedCode(size)
	if err != nil {
		return nil, err
	}
	runtime.AddCleanup(m, (*sharedCode).close, m.copy)
	for i, f := range m.files {
		_, err := opened[i].ReadAt(m.copy.bytes[f.place:][:f.size], f.offset)
		if err != nil && !errors.Is(err, io.EOF) { // the last page may be short
			return nil, err
		}
	}
	return m, nil
}

// addFile takes in all of a file but its code.
func (m *Map) addFile(file *os.File, place uint32) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	im, err := readImage(file)
	if err != nil {
		return err
	}
	m.files = append(m.files, codeFile{file.Name(), info, im.offset, im.size, place, nil})
	for _, f := range im.functions {
		m.functions = append(m.functions, span{place + f.start, place + f.end})
	}
	for _, s := range divide(im.symbols) {
		m.stretches = append(m.stretches, stretch{place + s.start, s.part})
	}
	for _, s := range im.symbols {
		m.symbols = append(m.symbols, symbol{s.name, place + s.at, s.binding})
	}
	return nil
}

// numbering changes with the way that blocks are found, as stored numbers then mean other blocks.
const numbering = "1-"

// setBreakpoints finds the blocks, and sets a breakpoint on each that is in a part.
func (m *Map) setBreakpoints() {
	code := m.copy.bytes
	sum := sha256.Sum256(code)
	m.build = numbering + hex.EncodeToString(sum[:16])
	m.blocks, m.callees = findBlocks(code, m.functions)
	m.first, m.state = make([]byte, len(m.blocks)), make([]blockState, len(m.blocks))
	for block, place := range m.blocks {
		m.first[block] = code[place]
	}
	end := uint32(len(m.blocks))
	for _, s := range slices.Backward(m.stretches) {
		start, _ := m.blockAt(s.start)
		if s.part != other {
			m.watchPart(s.part, m.blocks[start:end])
		}
		end = start
	}
}

func (m *Map) watchPart(name string, places []uint32) {
	if m.parts[name] == nil {
		m.parts[name] = &Part{Name: name}
	}
	m.parts[name].Blocks += len(places)
	for _, place := range places {
		m.copy.bytes[place] = breakpoint
	}
}

// Build returns a name that is the same wherever the code is.
func (m *Map) Build() string { return m.build }

// blockAt returns the first block from a place on, and whether it starts there.
func (m *Map) blockAt(place uint32) (uint32, bool) {
	block, found := slices.BinarySearch(m.blocks, place)
	return uint32(block), found
}

func (m *Map) partAt(place uint32) string {
	return m.stretches[sort.Search(len(m.stretches), func(i int) bool { return m.stretches[i].start > place })-1].part
}

// mark notes that a block has run, now or earlier, and reports whether that is news. Its
// breakpoint goes, unless a focus has yet to see it run, or waits for each call.
func (m *Map) mark(block uint32, when blockState) (isNew bool) {
	was := m.state[block]
	m.state[block] |= when
	if when == ranNow && was&ranNow == 0 {
		m.ran = append(m.ran, block)
	}
	if was&inFocus == 0 || when == ranNow && m.entries[block] == nil {
		m.copy.bytes[m.blocks[block]] = m.first[block]
	}
	isNew = was&(ranEarlier|ranNow) == 0
	if part := m.parts[m.partAt(m.blocks[block])]; isNew && part != nil {
		part.Reached++
	}
	return isNew
}

// hit marks a block at which a process has stopped. It also returns the names in focus whose function the block starts.
func (m *Map) hit(block uint32) (isNew bool, entered []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.mark(block, ranNow), m.entries[block]
}

// needsTracer reports whether a process can have no handler. Breakpoints for a focus or another tool must stay after their first hit.
func (m *Map) needsTracer() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.entries) > 0 || m.files[0].foreign != nil || m.refusesHandler.Load()
}

// Add marks blocks that have run elsewhere: in this campaign, or in an earlier one. It
// passes over numbers that are no blocks.
func (m *Map) Add(blocks []uint32, earlier bool) {
	when := ranNow
	if earlier {
		when = ranEarlier
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, block := range blocks {
		if int(block) < len(m.blocks) {
			m.mark(block, when)
		}
	}
}

// Rearm sets the breakpoints of blocks that have run again, to see who else runs them. [Map.Add] removes them.
func (m *Map) Rearm(blocks []uint32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, block := range blocks {
		m.copy.bytes[m.blocks[block]] = breakpoint
	}
}

// Ran returns the blocks that have run in this campaign, in that order. The list only grows.
func (m *Map) Ran() []uint32 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clip(m.ran)
}

// Parts returns the parts of the compiler by name, with the blocks that any campaign has reached.
func (m *Map) Parts() (parts []Part) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, part := range m.parts {
		parts = append(parts, *part)
	}
	slices.SortFunc(parts, func(a, b Part) int { return cmp.Compare(a.Name, b.Name) })
	return parts
}
