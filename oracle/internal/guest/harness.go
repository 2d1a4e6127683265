package guest

import (
	byteorder "encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

// The harness reads frames from stdin, makes the call that each asks for, and writes it back.
// So what it has written says which call crashed or hung, and another process can go on behind that.
//
// A frame is a header and then a record (see package native). The header has the thunk's index and the
// frame's size, and witnesses: more integers, floats and vectors than any machine has registers. The harness
// loads them before the call and stores them after it, so they lie in every register that a callee must keep.

// The sizes of a frame, in bytes.
const (
	HeaderSize = 640
	// LargestRecord is what the harness has room for.
	LargestRecord = 4<<20 - HeaderSize
)

// Thunks names the array of a program's thunks.
const Thunks = "irsift.thunks"

// These are the exit statuses of a guest that has run out of something, and of one that has called what nothing
// defines, and of one that has called [Trap].
const givesUp, callsAbsent, traps = 77, 78, 79

// Trap names a function that ends the guest as a crash.
const Trap = "irsift.trap"

var witnesses = []struct {
	typ                 string
	first, count, bytes int
}{{"WORD", 64, 24, 8}, {"double", 256, 24, 8}, {"<4 x i32>", 448, 12, 16}}

// header returns that of a frame. No witness is a NaN, which hardware may change.
func (t Target) header(thunk, recordSize int) []byte {
	order := byteorder.AppendByteOrder(byteorder.LittleEndian)
	if t.Layout.BigEndian() {
		order = byteorder.BigEndian
	}
	h := order.AppendUint32(order.AppendUint32(make([]byte, 0, HeaderSize), uint32(thunk)), uint32(HeaderSize+recordSize))
	for len(h) < HeaderSize {
		h = append(h, byte(33+len(h)%61))
	}
	return h
}

// witnessedCall returns instructions that call %thunk on the record of %frame.
func witnessedCall() string {
	var before, after strings.Builder
	for _, w := range witnesses {
		for i := range w.count {
			at := w.first + i*w.bytes
			fmt.Fprintf(&before, "  %%at%d = getelementptr i8, i8* %%frame, i32 %[1]d\n  %%p%[1]d = bitcast i8* %%at%[1]d to %[2]s*\n", at, w.typ)
			fmt.Fprintf(&before, "  %%w%d = load volatile %s, %[2]s* %%p%[1]d, align %[3]d\n", at, w.typ, w.bytes)
			fmt.Fprintf(&after, "  store volatile %[2]s %%w%[1]d, %[2]s* %%p%[1]d, align %[3]d\n", at, w.typ, w.bytes)
		}
	}
	return fmt.Sprintf("%s  %%record = getelementptr i8, i8* %%frame, i32 %d\n  call void %%thunk(i8* %%record)\n%s", &before, HeaderSize, &after)
}

// start is where a guest begins. The kernel aligns the stack otherwise than a call would on x86.
const start = `
define void @_start() noinline "stackrealign" {
  %status = call WORD @irsift.main()
  call void @irsift.exit(WORD %status)
  unreachable
}
`

const serve = `
@irsift.frame = internal global [4194304 x i8] zeroinitializer, align 64
@irsift.thunks = external constant [0 x i8*]

define void @irsift.absent() {
  call void @irsift.exit(WORD ABSENT)
  unreachable
}

define void @irsift.trap() {
  call void @irsift.exit(WORD TRAPS)
  unreachable
}

define internal i1 @irsift.move(i1 %in, i8* %start, WORD %size) noinline {
entry:
  br label %loop
loop:
  %moved = phi WORD [ 0, %entry ], [ %sum, %next ]
  %p = getelementptr i8, i8* %start, WORD %moved
  %left = sub WORD %size, %moved
  br i1 %in, label %read, label %write
read:
  %got = call WORD @irsift.read(WORD 0, i8* %p, WORD %left)
  br label %next
write:
  %put = call WORD @irsift.write(WORD 1, i8* %p, WORD %left)
  br label %next
next:
  %n = phi WORD [ %got, %read ], [ %put, %write ]
  %sum = add WORD %moved, %n
  %works = icmp sgt WORD %n, 0
  %more = icmp ne WORD %sum, %size
  %again = and i1 %works, %more
  br i1 %again, label %loop, label %done
done:
  ret i1 %works
}

define internal WORD @irsift.main() noinline {
entry:
  %frame = bitcast [4194304 x i8]* @irsift.frame to i8*
  %words = bitcast i8* %frame to i32*
  %sizeAt = getelementptr i32, i32* %words, i32 1
  %rest = getelementptr i8, i8* %frame, i32 8
  br label %loop
loop:
  %more = call i1 @irsift.move(i1 true, i8* %frame, WORD 8)
  br i1 %more, label %call, label %done
call:
  %size32 = load i32, i32* %sizeAt
  %size128 = zext i32 %size32 to i128
  %size = trunc i128 %size128 to WORD
  %left = sub WORD %size, 8
  call i1 @irsift.move(i1 true, i8* %rest, WORD %left)
  %index = load i32, i32* %words
  %slot = getelementptr [0 x i8*], [0 x i8*]* @irsift.thunks, i32 0, i32 %index
  %address = load i8*, i8** %slot
  %thunk = bitcast i8* %address to void (i8*)*
CALL  call i1 @irsift.move(i1 false, i8* %frame, WORD %size)
  br label %loop
done:
  ret WORD 0
}
`

// harness returns the IR of the harness, and the routines that it holds.
func (t Target) harness(l library) (text string, routines []string) {
	text = start + strings.NewReplacer("CALL", witnessedCall(), "ABSENT", strconv.Itoa(callsAbsent), "TRAPS", strconv.Itoa(traps)).Replace(serve)
	called, routines := l.module(calledIn(text), nil)
	return t.spell(text + called), routines
}

// A system call has a function to itself, so the registers that it changes are free anyway.
const linuxCalls = `define weak WORD @irsift.read(WORD %%fd, i8* %%p, WORD %%n) noinline {
  %%r = call WORD asm sideeffect %[1]s(WORD %[2]d, WORD %%fd, i8* %%p, WORD %%n)
  ret WORD %%r
}

define weak WORD @irsift.write(WORD %%fd, i8* %%p, WORD %%n) noinline {
  %%r = call WORD asm sideeffect %[1]s(WORD %[3]d, WORD %%fd, i8* %%p, WORD %%n)
  ret WORD %%r
}

define weak void @irsift.exit(WORD %%status) noinline {
  call WORD asm sideeffect %[1]s(WORD %[4]d, WORD %%status, i8* null, WORD 0)
  unreachable
}`

const wasiMove = `declare i32 @fd_MOVE(i32, i32*, i32, i32*) "wasm-import-module"="wasi_snapshot_preview1" "wasm-import-name"="fd_MOVE"
define weak i32 @irsift.MOVE(i32 %fd, i8* %p, i32 %n) noinline {
  %vector = alloca i32, i32 3
  %length = getelementptr i32, i32* %vector, i32 1
  %moved = getelementptr i32, i32* %vector, i32 2
  %address = ptrtoint i8* %p to i32
  store i32 %address, i32* %vector
  store i32 %n, i32* %length
  store i32 0, i32* %moved
  call i32 @fd_MOVE(i32 %fd, i32* %vector, i32 1, i32* %moved)
  %r = load i32, i32* %moved
  ret i32 %r
}

`

const wasiExit = `declare void @proc_exit(i32) "wasm-import-module"="wasi_snapshot_preview1" "wasm-import-name"="proc_exit"
define weak void @irsift.exit(i32 %status) noinline {
  call void @proc_exit(i32 %status)
  unreachable
}`

func systemCalls(t Target) string {
	if t.IsWasm {
		return strings.ReplaceAll(wasiMove, "MOVE", "read") + strings.ReplaceAll(wasiMove, "MOVE", "write") + wasiExit
	}
	constraints := "={" + strings.Join(strings.Fields(t.Registers), "},{") + "},~{memory}"
	return fmt.Sprintf(linuxCalls, `"`+t.Trap+`", "`+constraints+`"`, t.Read, t.Write, t.Exit)
}
