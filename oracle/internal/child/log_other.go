//go:build !linux

package child

import (
	"context"
	"os"
	"time"
)

func newLog() *os.File { return nil }
func limitLog(int)     {}

func watchStall(context.Context, int, *os.File, time.Duration, func(error)) {}
