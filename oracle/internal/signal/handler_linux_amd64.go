package signal

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// This file lets a process deal with its own breakpoints. A stop for a tracer takes 18 to 55 µs,
// and far longer on a busy machine; a signal handler takes 3. A campaign's first batch has over 100,000.
//
// The process gets a file in memory, whose first page has the handler and the rest a list of hits. Its
// own code is moved aside, to the address that differs in shadowBit, and the map's copy is made writable
// for it alone. At a breakpoint the handler puts the byte back from the shadow, and lists the address
// with the length of the log. The map takes in the list once the process has ended.
//
// LLVM would install a handler of its own for SIGTRAP, so a seccomp filter makes that call do nothing.
// A trap that is not ours then ends the process with no stack dump, which the tool's run alone will give.

// shadowBit leads from where Linux puts programs and libraries to addresses that it leaves free.
const shadowBit = 45

// handlerCode is called with the signal's siginfo_t in rsi and its ucontext_t in rdx.
const handlerCode = `
	817e0880000000  # cmp dword [rsi+8], SI_KERNEL
	751c            # jne other
	48ff8aa8000000  # dec qword [rdx+168]       the saved rip, back to the breakpoint
	4c8b82a8000000  # mov r8, [rdx+168]
	4c89c0          # mov rax, r8
	480fbaf82d      # btc rax, shadowBit
	8a00            # mov al, [rax]
	3ccc            # cmp al, breakpoint
	7501            # jne ours
	cc              # other: int3               which is fatal, as the signal is blocked here
	418800          # ours: mov [r8], al
	b808000000      # mov eax, SYS_lseek
	bf02000000      # mov edi, STDERR_FILENO
	31f6            # xor esi, esi
	ba01000000      # mov edx, SEEK_CUR
	0f05            # syscall
	488d15bd0f0000  # lea rdx, [rip+listAt]
	b910000000      # mov ecx, hitSize
	f0480fc10a      # lock xadd [rdx], rcx
	4c89440a08      # mov [rdx+rcx+8], r8
	4889440a10      # mov [rdx+rcx+16], rax
	c3              # ret
`

// returnCode is where the handler returns to.
const returnCode = `
	b80f000000      # mov eax, SYS_rt_sigreturn
	0f05            # syscall
`

// The places in the handler's file. The list starts with its size in bytes.
const (
	returnAt, actionAt, programAt, filterAt, listAt = 0x100, 0x200, 0x300, 0x400, pageSize
	// systemCallAt is that of returnCode, which also serves to set the process up.
	systemCallAt      = returnAt + 5
	wordSize, hitSize = 8, 16
)

// keepHandler lets every system call through, but says that one which sets the action of SIGTRAP has succeeded.
var keepHandler = []unix.SockFilter{
	{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: 0}, // the call's number
	{Code: unix.BPF_JMP | unix.BPF_JEQ, K: unix.SYS_RT_SIGACTION, Jf: 3},
	{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: 16}, // its first argument
	{Code: unix.BPF_JMP | unix.BPF_JEQ, K: uint32(unix.SIGTRAP), Jf: 1},
	{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO},
	{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
}

func assemble(listing string) (code []byte) {
	for line := range strings.Lines(listing) {
		digits, _, _ := strings.Cut(line, "#")
		code, _ = hex.AppendDecode(code, []byte(strings.TrimSpace(digits))) // a test disassembles it
	}
	return code
}

// handler is the file of one process.
type handler struct {
	file *os.File
	size uint64
}

// newHandler has room for a hit of each block, which takes no memory until it is used.
func newHandler(blocks int) (*handler, error) {
	fd, err := unix.MemfdCreate("irsift-hits", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	h := &handler{os.NewFile(uintptr(fd), "hits"), listAt + pageSize + hitSize*uint64(blocks)}
	if err := h.file.Truncate(int64(h.size)); err != nil {
		h.file.Close()
		return nil, err
	}
	return h, nil
}

// mapInto gives a process the file. Its further calls are made from there, as its own code is about to move.
func (h *handler) mapInto(c *caller) (address uint64, err error) {
	const siginfo, restorer = 0x4, 0x4000000 // SA_SIGINFO and SA_RESTORER
	address, err = c.call(unix.SYS_MMAP, 0, h.size, unix.PROT_READ|unix.PROT_WRITE|unix.PROT_EXEC, unix.MAP_SHARED, handlerFD, 0)
	if err != nil {
		return 0, err
	}
	page := make([]byte, pageSize)
	copy(page, assemble(handlerCode))
	copy(page[returnAt:], assemble(returnCode))
	_, actionErr := binary.Encode(page[actionAt:], binary.LittleEndian, []uint64{address, siginfo | restorer, address + returnAt, 0})
	_, programErr := binary.Encode(page[programAt:], binary.LittleEndian, []uint64{uint64(len(keepHandler)), address + filterAt})
	_, filterErr := binary.Encode(page[filterAt:], binary.LittleEndian, keepHandler)
	_, err = h.file.WriteAt(page, 0)
	if err = errors.Join(actionErr, programErr, filterErr, err); err == nil {
		c.regs.Rip = address + systemCallAt
	}
	return address, err
}

// moveAside leaves a hole where a process has a file's code, unless something lies where its shadow belongs.
func moveAside(c *caller, address, size uint64) error {
	shadow, last := address^(1<<shadowBit), (address+size-1)^(1<<shadowBit)
	reserved, err := c.call(unix.SYS_MMAP, shadow, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil || reserved != shadow || last != shadow+size-1 {
		return errors.New("there is no room for a shadow of the code")
	}
	_, err = c.call(unix.SYS_MREMAP, address, size, size, unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED, shadow)
	return err
}

// activate makes the handler at an address that of SIGTRAP for good.
func activate(c *caller, address uint64) error {
	_, actionErr := c.call(unix.SYS_RT_SIGACTION, uint64(unix.SIGTRAP), address+actionAt, 0, wordSize)
	_, privilegeErr := c.call(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	// Without the flag, kernels before 5.16 would slow the process down to guard against Spectre.
	_, filterErr := c.call(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, address+programAt)
	return errors.Join(actionErr, privilegeErr, filterErr)
}

// finish closes the file, and returns its list. The process could have written anything there.
func (h *handler) finish() (hits []hit) {
	defer h.file.Close()
	var size [wordSize]byte
	_, _ = h.file.ReadAt(size[:], listAt) // a failure leaves no hits
	list := make([]byte, min(binary.LittleEndian.Uint64(size[:]), h.size))
	n, _ := h.file.ReadAt(list, listAt+wordSize)
	for list = list[:n]; len(list) >= hitSize; list = list[hitSize:] {
		hits = append(hits, hit{binary.LittleEndian.Uint64(list), int64(binary.LittleEndian.Uint64(list[wordSize:]))})
	}
	return hits
}
