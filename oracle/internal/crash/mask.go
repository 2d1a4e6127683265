package crash

import (
	"regexp"
	"strings"
)

var (
	directories = regexp.MustCompile(`\S*[/\\]`)
	// dump matches a message that ends in a machine instruction or a DAG node.
	dump        = regexp.MustCompile(`^(LLVM ERROR: (?:unable to .*?instruction|[Cc]annot select)): (.*)`)
	resultType  = regexp.MustCompile(`^[^=]*?(?:\((<[^>]*>|[sp]\d+)\)|: (\w+))[^=]*= `)
	opcodeAfter = regexp.MustCompile(`^(?:.*? = )?(?:[\dA-F]+B\s+)?(?:(?:frame-setup|frame-destroy|nsw|nuw|exact|disjoint|nneg|samesign|inbounds|nusw|nofpexcept|nnan|ninf|nsz|arcp|contract|afn|reassoc) )*(intrinsic %[\w.]+|[\w:]+)`)
	atomicNode  = regexp.MustCompile(`Atomic\w+`)
	names       = regexp.MustCompile(`[%@]("[^"]*"|[-\w$.]+)|in function \S+`)
	numbers     = regexp.MustCompile(`0x[0-9a-fA-F]+|\d+`)
)

func opcode(instruction string) string {
	if m := opcodeAfter.FindStringSubmatch(instruction); m != nil {
		return m[1]
	}
	return ""
}

// mask removes what varies with the input. With types, it keeps the type of an
// instruction that could not be compiled.
func mask(message string, types bool) string {
	if m := dump.FindStringSubmatch(message); m != nil {
		masked := m[1] + ": " + opcode(m[2])
		if !types { // a backend that lacks one of these at some width lacks a dozen
			masked = atomicNode.ReplaceAllString(masked, "Atomic")
		}
		if t := resultType.FindStringSubmatch(m[2]); t != nil && types {
			masked += " " + t[1] + t[2]
		}
		return masked
	}
	if strings.HasPrefix(message, "Assertion") || strings.Contains(message, "UNREACHABLE") {
		return message
	}
	return numbers.ReplaceAllString(names.ReplaceAllString(message, "_"), "N")
}
