package crash

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// dump matches a message that ends in a machine instruction or a DAG node.
	dump        = regexp.MustCompile(`^(unable to .*?instruction|[Cc]annot select): (.*)`)
	resultType  = regexp.MustCompile(`^[^=]*?(?:\((<[^>]*>|[sp]\d+)\)|: (\w+))[^=]*= `)
	opcodeAfter = regexp.MustCompile(`^(?:.*? = )?(?:[\dA-F]+B\s+)?(?:(?:frame-setup|frame-destroy|nsw|nuw|exact|disjoint|nneg|samesign|inbounds|nusw|nofpexcept|nnan|ninf|nsz|arcp|contract|afn|reassoc) )*(intrinsic %[\w.]+|[\w:]+)`)
	atomicNode  = regexp.MustCompile(`Atomic\w+`)
	nodeLabel   = regexp.MustCompile(`^(?:0x[0-9a-f]+|t\d+): `)
)

// globalISelPasses says which pass gives each message. Only some releases dump a stack
// after these.
var globalISelPasses = map[string]string{
	"unable to translate instruction": "IRTranslator",
	"unable to legalize instruction":  "Legalizer",
	"unable to map instruction":       "RegBankSelect",
	"cannot select":                   "InstructionSelect",
}

// fatalError reads report_fatal_error. Clang and rustc put their own words before the
// reason; the key has those of opt and llc.
func fatalError(m match) message {
	const prefix = "LLVM ERROR: "
	reason := inFunction.ReplaceAllString(m.group("text"), "")
	if brokenModule.MatchString(reason) {
		return verifierError(m)
	}
	result := message{kind: Crashed, text: prefix + reason, key: prefix + mask(reason)}
	if strings.Contains(reason, "did not reach a fixpoint") { // which LLVM does not count as a bug
		result.kind = Declined
	}
	parts := dump.FindStringSubmatch(reason)
	if parts == nil {
		return result
	}
	words, instruction := parts[1], parts[2]
	result.pass = globalISelPasses[words]
	if result.pass == "" && !slices.ContainsFunc(m.lines, runningPass.MatchString) {
		result.pass = "isel" // which target's, only a stack dump would say
	}
	result.text = prefix + words + ": " + nodeLabel.ReplaceAllString(instruction, "")
	// A backend that lacks one atomic operation at some width lacks a dozen.
	result.key = prefix + words + ": " + atomicNode.ReplaceAllString(opcode(instruction), "Atomic")
	result.pin = words + " " + opcode(instruction)
	typed := resultType.FindStringSubmatch(instruction)
	if typed != nil {
		result.pin += " " + typed[1] + typed[2]
	}
	return result
}

// opcode returns the operation of a machine instruction or a DAG node.
func opcode(instruction string) string {
	m := opcodeAfter.FindStringSubmatch(instruction)
	if m == nil {
		return ""
	}
	return m[1]
}
