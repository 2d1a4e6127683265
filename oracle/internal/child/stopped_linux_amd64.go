package child

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// This file forks a process from outside, with ptrace.
//
// The process runs to its entry point, and is stepped until it leaves the few instructions there. They
// hand the address of main to the C library as a first argument, and it runs on to that. The entry point is
// not needed again, so a system call is written over it, which the process can then be made to execute.
//
// A fork is irsift's child and not the template's. It gets its own process group, limits and arguments,
// and goes on untraced.

// stopped is a traced process at the start of main.
type stopped struct {
	pid       int
	regs      unix.PtraceRegs
	entry     uint64
	arguments uint64 // the address of [argumentRoom] bytes
}

var errEnded = errors.New("the process has ended")

// stopAtMain takes a process that has just been started under ptrace.
func stopAtMain(pid int) (*stopped, error) {
	const startupSize = 64 // the bytes of _start, of which glibc has 38
	p := &stopped{pid: pid}
	if _, err := p.wait(); err != nil {
		return nil, err
	}
	entry, err := EntryPoint(pid)
	if p.entry = entry; err == nil {
		err = errors.Join(unix.PtraceSetOptions(pid, unix.PTRACE_O_EXITKILL), p.runTo(entry))
	}
	for steps := 0; err == nil && p.regs.Rip-p.entry < startupSize && steps < startupSize; steps++ {
		err = errors.Join(p.step(), unix.PtraceGetRegs(pid, &p.regs))
	}
	if err == nil {
		err = p.runTo(p.regs.Rdi)
	}
	if err != nil {
		return nil, err
	}
	if threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid)); len(threads) != 1 {
		return nil, errors.New("a fork would lack its threads")
	}
	var variable [8]byte // the first, which follows argv's one word and its null
	_, peekErr := unix.PtracePeekData(pid, uintptr(p.regs.Rsi)+16, variable[:])
	p.arguments = binary.LittleEndian.Uint64(variable[:]) + uint64(len(roomVariable))
	return p, errors.Join(peekErr, p.write(p.entry, 0x0f, 0x05), unix.PtraceSetOptions(pid, unix.PTRACE_O_EXITKILL|unix.PTRACE_O_TRACEFORK))
}

// EntryPoint returns the address at which a process's own code starts.
func EntryPoint(pid int) (uint64, error) {
	const atEntry, pairSize = 9, 16
	vector, err := os.ReadFile(fmt.Sprintf("/proc/%d/auxv", pid))
	for ; len(vector) >= pairSize; vector = vector[pairSize:] {
		if binary.LittleEndian.Uint64(vector) == atEntry {
			return binary.LittleEndian.Uint64(vector[8:]), nil
		}
	}
	return 0, errors.Join(err, errors.New("the process has no entry point"))
}

// runTo lets the process run until it gets to an address, and passes on the signals that it gets meanwhile.
func (p *stopped) runTo(address uint64) error {
	const breakpoint = 0xcc
	var first [1]byte
	if _, err := unix.PtracePeekText(p.pid, uintptr(address), first[:]); err != nil {
		return err
	}
	err := p.write(address, breakpoint)
	for signal := unix.Signal(0); err == nil && (signal != unix.SIGTRAP || p.regs.Rip != address+1); {
		if err = unix.PtraceCont(p.pid, int(signal)); err == nil {
			signal, err = p.wait()
		}
		err = errors.Join(err, unix.PtraceGetRegs(p.pid, &p.regs))
	}
	p.regs.Rip = address
	return errors.Join(err, p.write(address, first[0]), unix.PtraceSetRegs(p.pid, &p.regs))
}

func (p *stopped) write(address uint64, data ...byte) error {
	_, err := unix.PtracePokeData(p.pid, uintptr(address), data)
	return err
}

func (p *stopped) wait() (unix.Signal, error) {
	for {
		var status unix.WaitStatus
		_, err := unix.Wait4(p.pid, &status, unix.WALL, nil)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return 0, err
		case !status.Stopped():
			return 0, errEnded
		default:
			return status.StopSignal(), nil
		}
	}
}

func (p *stopped) step() error {
	if err := unix.PtraceSingleStep(p.pid); err != nil {
		return err
	}
	_, err := p.wait()
	return err
}

// call makes the process execute a system call.
func (p *stopped) call(number, first, second uint64) (result int, err error) {
	regs := p.regs
	regs.Rip, regs.Rax, regs.Rdi, regs.Rsi = p.entry, number, first, second
	err = errors.Join(unix.PtraceSetRegs(p.pid, &regs), p.step(), unix.PtraceGetRegs(p.pid, &regs))
	if err == nil && int(regs.Rax) == -int(unix.ENOSYS) { // clone stops half way, to tell of its child
		err = errors.Join(p.step(), unix.PtraceGetRegs(p.pid, &regs))
	}
	if err == nil && int(regs.Rax) < 0 {
		err = unix.Errno(-regs.Rax)
	}
	return int(regs.Rax), err
}

// fork starts a copy of the process, which may write files of up to fileSize bytes.
func (p *stopped) fork(args []string, dir string, fileSize uint64) (pid int, err error) {
	room, argv := layOut(dir, args, p.arguments)
	if len(room) > argumentRoom {
		return 0, unix.E2BIG
	}
	child := *p
	if child.pid, err = p.call(unix.SYS_CLONE, unix.CLONE_PARENT|uint64(unix.SIGCHLD), 0); err != nil {
		return 0, err
	}
	_, waitErr := child.wait()
	_, deathErr := child.call(unix.SYS_PRCTL, unix.PR_SET_PDEATHSIG, uint64(unix.SIGKILL))
	child.regs.Rdi, child.regs.Rsi = uint64(len(args)), argv
	err = errors.Join(waitErr, deathErr, child.write(p.arguments, room...), unix.Setpgid(child.pid, child.pid),
		unix.Prlimit(child.pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: fileSize, Max: fileSize}, nil))
	if err == nil && dir != "" {
		_, err = child.call(unix.SYS_CHDIR, p.arguments, 0)
	}
	if err == nil {
		err = errors.Join(unix.PtraceSetRegs(child.pid, &child.regs), unix.PtraceDetach(child.pid))
	}
	if err != nil {
		_ = unix.Kill(child.pid, unix.SIGKILL) // it may have ended
		_, _ = child.wait()
	}
	return child.pid, err
}

// layOut returns what to write at an address: a folder's name, some arguments, and at argv their addresses.
func layOut(dir string, args []string, address uint64) (room []byte, argv uint64) {
	const wordSize = 8
	var pointers []byte
	room = append([]byte(dir), 0)
	for _, arg := range args {
		pointers = binary.LittleEndian.AppendUint64(pointers, address+uint64(len(room)))
		room = append(append(room, arg...), 0)
	}
	for (address+uint64(len(room)))%wordSize != 0 {
		room = append(room, 0)
	}
	return append(room, binary.LittleEndian.AppendUint64(pointers, 0)...), address + uint64(len(room))
}
