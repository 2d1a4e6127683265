package signal

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// sharedCode is a file in memory. What is written to its bytes shows at once in the processes that map it.
type sharedCode struct {
	bytes []byte
	file  *os.File // open for reading only, as they get it
}

func newSharedCode(size int64) (*sharedCode, error) {
	fd, err := unix.MemfdCreate("irsift-coverage", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	defer unix.Close(fd)
	// To take the memory now makes a lack of it an error, and not a signal later.
	if err := unix.Fallocate(fd, 0, 0, size); err != nil {
		return nil, os.NewSyscallError("fallocate", err)
	}
	file, err := os.Open(fmt.Sprint("/proc/self/fd/", fd))
	if err != nil {
		return nil, err
	}
	bytes, err := unix.Mmap(fd, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_POPULATE)
	if err != nil {
		file.Close()
		return nil, os.NewSyscallError("mmap", err)
	}
	return &sharedCode{bytes, file}, nil
}

func (c *sharedCode) close() {
	_ = unix.Munmap(c.bytes) // which fails only for what is not mapped
	c.file.Close()
	c.bytes = nil
}
