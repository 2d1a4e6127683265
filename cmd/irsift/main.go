// Irsift finds bugs in compilers of LLVM IR, and reduces them.
package main

import (
	"os"

	"github.com/irsift/irsift/cmd/internal/cli"
)

func main() { os.Exit(cli.Irsift(os.Args[1:])) }
