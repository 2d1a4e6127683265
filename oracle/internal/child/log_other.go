//go:build !linux

package child

import "os"

func newLog() *os.File { return nil }
func limitLog(int)     {}
