package crash

import (
	"regexp"
	"slices"
	"strings"
)

var (
	brokenModule = regexp.MustCompile(`^Broken (?:module|function) found(?: after pass "?([^",]+))?`)
	badMachine   = regexp.MustCompile(`^\*\*\* (Bad machine code: .*?)\.? \*\*\*`)
)

// verifierError reads a report of the IR verifier, which starts with the broken rule.
func verifierError(m match) message {
	first := slices.IndexFunc(m.lines, func(line string) bool {
		return line != "" && !strings.Contains(strings.ToLower(line), "warning: ") && !strings.HasPrefix(line, "remark: ")
	})
	rule := m.lines[max(first, 0)]
	after := brokenModule.FindStringSubmatch(m.group("text"))[1]
	return message{kind: Invalid, text: rule, key: mask(rule), pass: PassName(after)}
}

// readMachineErrors reads a report of the machine verifier, if r is one. Each error is
// a pin, as a reduction may lose the others and keep the one that names the finding.
func (f *Failure) readMachineErrors(r report) bool {
	var rules, pins []string
	pass, beforeTail := "", 0
	for at, line := range r.lines {
		after, isBanner := strings.CutPrefix(line, "# After ")
		instruction, isInstruction := strings.CutPrefix(line, "- instruction: ")
		rule := badMachine.FindStringSubmatch(line)
		switch {
		case isBanner && rules == nil:
			pass = PassName(after)
		case rule != nil:
			rules, pins = append(rules, rule[1]), append(pins, pass+mask(rule[1]))
			if at < r.tail {
				beforeTail++
			}
		case isInstruction && pins != nil:
			pins[len(pins)-1] += " " + opcode(instruction)
		}
	}
	if rules == nil {
		return false
	}
	first := beforeTail % len(rules) // the first in the tail, if that has one
	f.Kind, f.Pass, f.Message, f.Key = Invalid, pass, rules[first], mask(rules[first])
	f.Pins = slices.Concat(pins[first:], pins[:first])
	return true
}
