package main

import (
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
)

func TestFiguresKnowWhichWayIsBetter(t *testing.T) {
	for f, want := range map[figure]string{
		{value: 24, must: 25, aim: 100}:     "NEITHER",
		{value: 25, must: 25, aim: 100}:     "must",
		{value: 101, must: 25, aim: 100}:    "aim",
		{value: 0.7, must: 0.6, aim: 0.25}:  "NEITHER",
		{value: 0.3, must: 0.6, aim: 0.25}:  "must",
		{value: 0.25, must: 0.6, aim: 0.25}: "aim",
	} {
		if got := f.reached(); got != want {
			t.Errorf("%+v reaches %s, not %s", f, got, want)
		}
	}
}

func TestShapesRunToTheirEnd(t *testing.T) {
	for _, s := range shapes {
		var module strings.Builder
		s.write(&module, 10)
		c, err := (&oracle.File{Source: text.Source{Name: s.name, Text: module.String()}}).Case()
		if err != nil {
			t.Fatal(err)
		}
		if err := c.WellDefined(); err != nil || strings.Count(module.String(), " = xor ") != 1 {
			t.Errorf("%s: %v\n%s", s.name, err, module.String())
		}
		if got, want := instructions(c.Text()), c.Module.NumInstrs(); got != want {
			t.Errorf("%s: counted %d instructions of %d", s.name, got, want)
		}
	}
}
