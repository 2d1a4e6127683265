package child

import "syscall"

// dieWithParent covers the one end that irsift cannot clean up after: its own SIGKILL.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
