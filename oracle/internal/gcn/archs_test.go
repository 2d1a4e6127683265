package gcn

import "github.com/irsift/irsift/oracle/internal/platform"

var archs = func() map[string]Arch {
	byName := map[string]Arch{}
	for _, row := range platform.GPUs {
		byName[row.Name] = row.GPU
	}
	return byName
}()
