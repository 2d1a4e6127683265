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
// copy over its code. If it can be given a [handler] too, it then goes on untraced.
//
// Otherwise a SIGTRAP just after a block's first byte is ours: the block is marked and
// mended, and the thread is set back by that byte. Any other signal is passed on.
//
// The entry of a function in focus keeps its breakpoint in the copy, as each program that gets
// there counts. It is mended in this process alone, until the next system call: the compiler
// makes one whenever it logs that it turns to another function. A page that is written so no
// longer shows the copy, and its other blocks must be mended in the process too.

// These files follow stderr.
const copyFD, handlerFD = 3, 4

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
	if t.m != nil && !t.m.needsTracer() {
		t.handler, _ = newHandler(len(t.m.blocks)) // without which it is only slower
	}
	if t.handler != nil {
		cmd.ExtraFiles = append(cmd.ExtraFiles, t.handler.file)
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
	isHandled bool            // and needs no tracer
	private   map[uint64]bool // pages that have been written
	mended    []uint64        // entries of functions in focus
}

// Follow returns when the process has ended, or has its handler. Once that is killed, any request may fail; the next wait tells.
func (t *tracer) Follow(pid int) {
	p := &tracee{tracer: t, pid: pid, private: map[uint64]bool{}}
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
		switch {
		case p.isHandled:
			_ = unix.PtraceDetach(thread)
			return
		case len(p.mended) > 0:
			_ = unix.PtraceSyscall(thread, int(signal))
		default:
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

func (p *tracee) mend(thread int, block uint32, address uint64) {
	s := stop{block: block}
	s.isNew, s.entered = p.m.hit(block)
	if p.log != nil {
		s.logged, _ = p.log.Seek(0, io.SeekCurrent) // without it, the block is no program's
	}
	p.stops = append(p.stops, s)
	if s.entered != nil {
		p.mended = append(p.mended, address)
	} else { // which can stop the process again and again, and must not keep it from timing out
		p.delays.Add(1)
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
	c := &caller{p, regs}
	var handlerAt uint64
	refusal := errors.ErrUnsupported // of any step towards a handler
	if p.handler != nil {
		handlerAt, refusal = p.handler.mapInto(c)
	}
	for _, f := range p.m.files {
		address, found := addressOf(f, p.loaded)
		if !found {
			return fmt.Errorf("%s has changed", f.path)
		}
		size := uint64(f.size)
		if refusal == nil {
			refusal = moveAside(c, address, size)
		}
		if _, err := c.call(unix.SYS_MMAP, address, size, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_PRIVATE|unix.MAP_FIXED, copyFD, uint64(f.place)); err != nil {
			return errors.New("this system does not let it run code from a file in memory")
		}
		if refusal == nil {
			_, refusal = c.call(unix.SYS_MPROTECT, address, size, unix.PROT_READ|unix.PROT_WRITE|unix.PROT_EXEC)
		}
		p.addresses = append(p.addresses, address)
	}
	p.isHandled = refusal == nil && activate(c, handlerAt) == nil
	return nil
}

// caller makes a process execute system calls, at the address in its registers.
type caller struct {
	*tracee
	regs unix.PtraceRegs
}

func (c *caller) call(number uint64, arguments ...uint64) (result uint64, err error) {
	regs, six := c.regs, [6]uint64{}
	copy(six[:], arguments)
	regs.Rax, regs.Rdi, regs.Rsi, regs.Rdx, regs.R10, regs.R8, regs.R9 = number, six[0], six[1], six[2], six[3], six[4], six[5]
	err = errors.Join(c.poke(c.pid, regs.Rip, 0x0f, 0x05), unix.PtraceSetRegs(c.pid, &regs))
	// A signal may stop it before the call. This early, only irsift's own would matter, and those end in SIGKILL.
	for start := regs.Rip; err == nil && regs.Rip == start; {
		if err = unix.PtraceSingleStep(c.pid); err == nil {
			c.wait()
			err = unix.PtraceGetRegs(c.pid, &regs)
		}
	}
	if err == nil && int64(regs.Rax) < 0 {
		err = unix.Errno(-regs.Rax)
	}
	return regs.Rax, err
}
