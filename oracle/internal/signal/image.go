package signal

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// image describes the code of an ELF file for x86-64. Places in it count from the start of the code.
type image struct {
	// offset and size are the whole pages of the file that hold its functions.
	offset, size int64
	functions    []span   // in order
	symbols      []symbol // of functions, in order
}

type span struct{ start, end uint32 }

type symbol struct {
	name    string // mangled
	at      uint32
	binding elf.SymBind
}

const (
	pageSize = 4096
	// largestCode keeps places within 32 bits. A debug build of LLVM has a tenth of it.
	largestCode = 1 << 31
)

var errNoUnwindTable = errors.New("it has no table of functions in .eh_frame_hdr")

// readImage needs no symbols: the table by which C++ unwinds lists the functions of a stripped file too.
func readImage(file io.ReaderAt) (*image, error) {
	f, err := elf.NewFile(file)
	if err != nil {
		return nil, err
	}
	text := f.Section(".text")
	if f.Machine != elf.EM_X86_64 || f.Class != elf.ELFCLASS64 || text == nil || text.Size > largestCode {
		return nil, errors.New("it is no program for x86-64")
	}
	lead := text.Offset % pageSize
	base := text.Addr - lead
	im := &image{offset: int64(text.Offset - lead), size: int64(lead+text.Size+pageSize-1) / pageSize * pageSize}
	inText := func(address, size uint64) bool {
		return address >= text.Addr && size > 0 && size <= text.Size && address-text.Addr <= text.Size-size
	}
	err = readUnwindTable(f, func(address, size uint64) {
		follows := len(im.functions) == 0 || address-base >= uint64(im.functions[len(im.functions)-1].end)
		if inText(address, size) && follows {
			im.functions = append(im.functions, span{uint32(address - base), uint32(address - base + size)})
		}
	})
	if err != nil || im.functions == nil {
		return nil, cmp.Or(err, errNoUnwindTable)
	}
	symbols, err := f.Symbols()
	if err != nil {
		symbols, _ = f.DynamicSymbols() // with none, no part is found
	}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && inText(s.Value, 1) {
			im.symbols = append(im.symbols, symbol{s.Name, uint32(s.Value - base), elf.ST_BIND(s.Info)})
		}
	}
	slices.SortStableFunc(im.symbols, func(a, b symbol) int { return cmp.Compare(a.at, b.at) })
	return im, nil
}

// readUnwindTable yields the address and size of each function, in order. It reads only the
// encoding that all linkers use for x86-64, in which each number is an offset of 32 bits.
func readUnwindTable(f *elf.File, yield func(address, size uint64)) error {
	const (
		usualHeader            = "\x01\x1b\x03\x3b" // the version, and three encodings
		tableAt, rowSize       = 12, 8
		startAt, sizeAt, fdeTo = 8, 12, 16 // in a function's entry of .eh_frame
	)
	header, frames := f.Section(".eh_frame_hdr"), f.Section(".eh_frame")
	if header == nil || frames == nil {
		return errNoUnwindTable
	}
	table, tableErr := header.Data()
	entries, entriesErr := frames.Data()
	if tableErr != nil || entriesErr != nil || len(table) < tableAt || string(table[:len(usualHeader)]) != usualHeader {
		return errNoUnwindTable
	}
	signed := func(b []byte) uint64 { return uint64(int32(binary.LittleEndian.Uint32(b))) }
	for rows := table[tableAt:]; len(rows) >= rowSize; rows = rows[rowSize:] {
		start, entry := header.Addr+signed(rows), header.Addr+signed(rows[4:])
		at := entry - frames.Addr
		if at > uint64(len(entries)) || uint64(len(entries))-at < fdeTo {
			continue
		}
		if entry+startAt+signed(entries[at+startAt:]) == start { // or else the entry has another encoding
			yield(start, signed(entries[at+sizeAt:]))
		}
	}
	return nil
}
