package signal

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/irsift/irsift/oracle/internal/child"
)

// This file follows a process with ptrace.
//
// The process starts as it always does, with its own files and environment. It is stopped at its
// entry point, when the loader has done its work, and is made to call mmap, which lays the map's
// copy over its code. From then on a SIGTRAP just after a block's first byte is ours: the block is
// marked and mended, and the thread is set back by that byte. Any other signal is passed on.
//
// The entry of a function in focus keeps its breakpoint in the copy, as each program that gets
// there counts. It is mended in this process alone, until the next system call: the compiler
// makes one whenever it logs that it turns to another function. A page that is written so no
// longer shows the copy, and its other blocks must be mended in the process too.

// copyFD is the first file after stderr.
const copyFD = 3

// Start turns off the randomising of addresses, if it may. LLVM hashes pointers, so that the
// same program would otherwise run a few new blocks each time.
func (t *tracer) Start(cmd *exec.Cmd) error {
	const ask, addrNoRandomize = 0xffffffff, 0x40000
	persona, _, errno := unix.RawSyscall(unix.SYS_PERSONALITY, ask, 0, 0)
	if errno == 0 { // it is this thread's, and children inherit it
		set := func(persona uintptr) { _, _, _ = unix.RawSyscall(unix.SYS_PERSONALITY, persona, 0, 0) }
		set(persona | addrNoRandomize)
		defer set(persona)
	}
	cmd.SysProcAttr.Ptrace = true
	cmd.Env = append(cmd.Env, t.unset...)
	if t.m != nil {
		cmd.ExtraFiles = []*os.File{t.m.copy.file}
	}
	t.log, _ = cmd.Stderr.(*os.File)
	return cmd.Start()
}

// tracee is the state of a process that is followed.
type tracee struct {
	*tracer
	pid       int
	entry     uint64
	entryCode [3]byte
	addresses []uint64        // of each file's code, as far as it has the copy
	private   map[uint64]bool // pages that have been written
	mended    []uint64        // entries of functions in focus
	unpin     func()          // or nil, until it shares a core with this thread
}

// Follow returns when the process has ended. Once that is killed, any request may fail; the next wait tells.
func (t *tracer) Follow(pid int) {
	p := &tracee{tracer: t, pid: pid, private: map[uint64]bool{}}
	defer func() {
		if p.unpin != nil {
			p.unpin()
		}
	}()
	t.err = errors.New("it ended before it reached its entry point")
	for started := false; ; started = true {
		thread, status, alive := p.wait()
		if !alive {
			return
		}
		signal := syscall.Signal(status & 0xff)
		switch event := status >> 8; {
		case !started:
			p.begin()
			signal = 0
		case event == unix.PTRACE_EVENT_EXEC: // a wrapper has become another program
			p.entry, p.addresses, p.mended, signal = 0, nil, nil, 0
		case event != 0 || signal == unix.SIGSTOP: // which is how a new thread starts
			signal = 0
		case signal == unix.SIGTRAP|0x80: // a system call
			for _, address := range p.mended {
				_ = p.poke(thread, address, breakpoint)
			}
			p.mended, signal = p.mended[:0], 0
		case signal == unix.SIGTRAP && p.takeTrap(thread):
			signal = 0
		}
		if len(p.mended) > 0 {
			_ = unix.PtraceSyscall(thread, int(signal))
		} else {
			_ = unix.PtraceCont(thread, int(signal))
		}
	}
}

// wait returns the next thread that stops. It leaves the end of the process for [exec.Cmd.Wait] to collect.
func (p *tracee) wait() (thread, status int, alive bool) {
	const trapped, stopped = 4, 5 // CLD_TRAPPED and CLD_STOPPED
	for {
		var info unix.Siginfo
		err := unix.Waitid(unix.P_PGID, p.pid, &info, unix.WEXITED|unix.WNOWAIT|unix.WALL, nil)
		about := (*struct {
			_                [4]int32
			pid, uid, status int32
		})(unsafe.Pointer(&info))
		switch {
		case errors.Is(err, unix.EINTR):
		case err == nil && (info.Code == trapped || info.Code == stopped):
			return int(about.pid), int(about.status), true
		case err != nil || int(about.pid) == p.pid:
			return 0, 0, false
		default:
			_, _ = unix.Wait4(int(about.pid), nil, unix.WALL, nil) // a thread has ended
		}
	}
}

// begin sets a breakpoint at the entry point of a process that has just been started.
func (p *tracee) begin() {
	options := unix.PTRACE_O_EXITKILL | unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_TRACESYSGOOD
	var err error
	p.entry, err = child.EntryPoint(p.pid)
	_, peekErr := unix.PtracePeekText(p.pid, uintptr(p.entry), p.entryCode[:])
	err = errors.Join(err, peekErr, unix.PtraceSetOptions(p.pid, options))
	if err == nil {
		err = p.poke(p.pid, p.entry, breakpoint)
	}
	if err != nil {
		p.entry, p.err = 0, errors.New("this system does not let ptrace change a process")
	}
}

func (p *tracee) file(name string) string { return fmt.Sprintf("/proc/%d/%s", p.pid, name) }

func (p *tracee) poke(thread int, address uint64, code ...byte) error {
	// Whole words are written, which may lie across two pages.
	p.private[address/pageSize], p.private[(address+8)/pageSize] = true, true
	_, err := unix.PtracePokeText(thread, uintptr(address), code)
	return err
}

// takeTrap deals with a SIGTRAP, and reports whether it was ours alone.
func (p *tracee) takeTrap(thread int) bool {
	var regs unix.PtraceRegs
	if unix.PtraceGetRegs(thread, &regs) != nil {
		return false
	}
	regs.Rip--
	switch f, block := p.blockAt(regs.Rip); {
	case p.entry != 0 && regs.Rip == p.entry:
		p.err = p.overlay(regs)
		_ = p.poke(thread, p.entry, p.entryCode[:]...)
		p.entry = 0
	case f != nil:
		p.mend(thread, block, regs.Rip)
		if f.hasForeignBreakpoint(p.m.blocks[block]) {
			return false
		}
	default:
		return false
	}
	_ = unix.PtraceSetRegs(thread, &regs)
	return true
}

// blockAt returns the block that starts at an address, with its file, or else nil.
func (p *tracee) blockAt(address uint64) (*codeFile, uint32) {
	for i, start := range p.addresses {
		f := &p.m.files[i]
		if address-start >= uint64(f.size) {
			continue
		}
		if block, found := p.m.blockAt(f.place + uint32(address-start)); found {
			return f, block
		}
	}
	return nil, 0
}

func (p *tracee) mend(thread int, block uint32, address uint64) {
	s := stop{block: block}
	s.isNew, s.entered = p.m.hit(block)
	if p.log != nil {
		s.logged, _ = p.log.Seek(0, io.SeekCurrent) // without it, the block is no program's
	}
	p.stops = append(p.stops, s)
	if p.unpin == nil && len(p.stops)%manyStops == 0 {
		p.unpin = shareCore(thread, &p.m.cores)
	}
	if s.entered != nil {
		p.mended = append(p.mended, address)
	} else { // which can stop the process again and again, and must not keep it from timing out
		p.delay.Add(int64(stopTime))
	}
	if s.entered != nil || p.private[address/pageSize] {
		_ = p.poke(thread, address, p.m.first[block])
	}
}

// overlay maps the copy over the code of a process that stands at its entry point.
func (p *tracee) overlay(regs unix.PtraceRegs) error {
	maps, err := os.ReadFile(p.file("maps"))
	if err != nil {
		return err
	}
	p.loaded = readMappings(string(maps))
	if p.m == nil {
		p.program, err = os.Readlink(p.file("exe"))
		return err
	}
	for _, f := range p.m.files {
		address, found := addressOf(f, p.loaded)
		if !found {
			return fmt.Errorf("%s has changed", f.path)
		}
		regs.Rax, regs.Rdi, regs.Rsi, regs.Rdx = unix.SYS_MMAP, address, uint64(f.size), unix.PROT_READ|unix.PROT_EXEC
		regs.R10, regs.R8, regs.R9 = unix.MAP_PRIVATE|unix.MAP_FIXED, copyFD, uint64(f.place)
		if result, err := p.systemCall(regs); err != nil || result != address {
			return errors.New("this system does not let it run code from a file in memory")
		}
		p.addresses = append(p.addresses, address)
	}
	return nil
}

// systemCall makes the process run that one instruction where it stands.
func (p *tracee) systemCall(regs unix.PtraceRegs) (result uint64, err error) {
	err = errors.Join(p.poke(p.pid, regs.Rip, 0x0f, 0x05), unix.PtraceSetRegs(p.pid, &regs))
	if err == nil {
		err = unix.PtraceSingleStep(p.pid)
	}
	if err != nil {
		return 0, err
	}
	p.wait()
	err = unix.PtraceGetRegs(p.pid, &regs)
	return regs.Rax, err
}
