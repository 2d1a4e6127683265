// Reduce makes a file of LLVM IR as small as it can be and still fail. It is
// "irsift reduce" under its own name, and takes llvm-reduce's options.
package main

import (
	"os"

	"github.com/irsift/irsift/cmd/internal/cli"
)

func main() { os.Exit(cli.Reduce(os.Args[1:])) }
