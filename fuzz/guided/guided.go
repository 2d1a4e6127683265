// Package guided lets a coverage-guided fuzzer choose the programs that the embedded
// compiler is judged on. It stands apart from package fuzz, as such a fuzzer
// instruments all that it imports.
package guided

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	headers "github.com/AdaLogics/go-fuzz-headers"

	"github.com/irsift/irsift/fuzz/internal/cases"
	"github.com/irsift/irsift/oracle"
)

// faultsVariable names the faults that are on under a coverage-guided fuzzer, which takes no flags of ours.
const faultsVariable = "IRSIFT_FAULTS"

var guidedTargets = sync.OnceValues(func() (targets []*oracle.Target, err error) {
	faults := strings.Fields(os.Getenv(faultsVariable))
	for _, spec := range oracle.DefaultTargets(context.Background(), "") {
		target, err := oracle.NewTarget(context.Background(), spec, oracle.Options{Faults: faults})
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
})

// tailBytes is enough for the choices of most programs.
const tailBytes = 8 << 10

// caseFrom lets the first byte choose the target, and the rest the program. Choices
// past the end follow from the data, as fuzzers start from inputs of a few bytes.
func caseFrom(targets []*oracle.Target, data []byte) (*oracle.Target, *oracle.Case) {
	consumer := headers.NewConsumer(data)
	choice, _ := consumer.GetInt() // zero if there is no data
	rest, _ := consumer.GetNBytes(max(len(data)-1, 0))
	target := targets[choice%len(targets)]
	var seed [32]byte
	binary.LittleEndian.PutUint32(seed[:], crc32.ChecksumIEEE(data))
	tail := make([]byte, tailBytes)
	_, _ = rand.NewChaCha8(seed).Read(tail) // which never fails
	c, _ := cases.Generate(cases.Options{Target: target, Choices: slices.Concat(rest, tail)})
	return target, c
}

// Fuzz is the entry for go-fuzz. It judges the embedded compiler on the program
// that the data chooses, with the faults that $IRSIFT_FAULTS names, and panics at a finding.
func Fuzz(data []byte) int {
	targets, err := guidedTargets()
	if err != nil {
		panic(err)
	}
	target, c := caseFrom(targets, data)
	switch v := target.Judge(context.Background(), c); {
	case v.IsFinding():
		panic(fmt.Sprintf("%s: %s", v.Kind, target.Blame(context.Background(), v).Title))
	case v.Kind == oracle.Pass:
		return 1
	}
	return 0
}

var (
	crasherName = regexp.MustCompile(`^([0-9a-f]{16}|[0-9a-f]{40})$`)
	goTestInput = regexp.MustCompile(`^go test fuzz v1\r?\n\[\]byte\((".*")\)\s*$`)
)

// Crasher returns the case behind a file that go-fuzz or go test -fuzz has written,
// which they name by its hash. For any other file it returns nil.
func Crasher(path string) (*oracle.Case, error) {
	if !crasherName.MatchString(filepath.Base(path)) {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if m := goTestInput.FindSubmatch(data); m != nil {
		unquoted, err := strconv.Unquote(string(m[1]))
		if err != nil {
			return nil, fmt.Errorf("%s: its bytes are not quoted as Go quotes them", path)
		}
		data = []byte(unquoted)
	}
	targets, err := guidedTargets()
	if err != nil {
		return nil, err
	}
	_, c := caseFrom(targets, data)
	return c, nil
}
