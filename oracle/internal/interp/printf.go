package interp

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var conversion = regexp.MustCompile(`(?s)%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|l|j|z|t)?(.?)`)

// spec is one conversion of printf.
type spec struct {
	flags     string
	width     int
	precision int // negative if not stated
	length    string
	verb      byte
}

func (c libCall) format() []byte {
	next := 0
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits)
		if digits == "*" {
			next++
			n = int(int32(c.int(next)))
		}
		if n > maxOutput || n < -maxOutput {
			unsupported("more output than the limit")
		}
		return n
	}
	return conversion.ReplaceAllFunc(c.text(0, math.MaxUint64), func(match []byte) []byte {
		parts := conversion.FindStringSubmatch(string(match))
		if parts[5] == "%" {
			return []byte("%")
		}
		s := spec{flags: parts[1], width: number(parts[2]), precision: -1, length: parts[4], verb: (parts[5] + "?")[0]}
		if strings.Contains(string(match), ".") {
			s.precision = number(parts[3])
		}
		if s.width < 0 {
			s.flags, s.width = s.flags+"-", -s.width
		}
		next++
		return []byte(c.convert(s, next))
	})
}

func (s spec) has(flag string) bool { return strings.Contains(s.flags, flag) }

func (s spec) pad(prefix, body string, zeros bool) string {
	missing := max(0, s.width-len(prefix)-len(body))
	switch {
	case s.has("-"):
		return prefix + body + strings.Repeat(" ", missing)
	case zeros && s.has("0"):
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (s spec) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.has("+"):
		return "+"
	case s.has(" "):
		return " "
	}
	return ""
}

func (c libCall) convert(s spec, arg int) string {
	if arg >= len(c.args) {
		undefined("printf has too few arguments")
	}
	switch s.verb {
	case 'c':
		return s.pad("", string([]byte{byte(c.int(arg))}), false)
	case 's':
		return s.pad("", string(c.text(arg, uint64(s.precision))), false)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		return s.integer(c.int(arg), c.in.v.CallArgs()[c.skipped+arg].Type().Bits())
	case 'f', 'F', 'e', 'E', 'g', 'G':
		return s.float(math.Float64frombits(c.int(arg)))
	}
	unsupported(fmt.Sprintf("printf's %%%c", s.verb))
	return ""
}

var (
	lengthBits = map[string]int{"hh": 8, "h": 16, "": 32, "l": 64, "ll": 64, "j": 64, "z": 64, "t": 64}
	bases      = map[byte]int{'d': 10, 'i': 10, 'u': 10, 'o': 8, 'x': 16, 'X': 16}
)

func (s spec) integer(n uint64, passedBits int) string {
	if passedBits == 0 {
		undefined("printf is given a pointer for an integer")
	}
	width, prefix := min(lengthBits[s.length], passedBits), ""
	if n &= lowBits(width); s.verb == 'd' || s.verb == 'i' {
		negative := signExtend(n, width) < 0
		if prefix = s.sign(negative); negative {
			n = uint64(-signExtend(n, width))
		}
	}
	digits := strconv.FormatUint(n, bases[s.verb])
	if n == 0 && s.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(0, s.precision-len(digits))) + digits
	switch {
	case s.has("#") && s.verb == 'o' && !strings.HasPrefix(digits, "0"):
		digits = "0" + digits
	case s.has("#") && bases[s.verb] == 16 && n != 0:
		prefix = "0x"
	}
	return s.inCase(s.pad(prefix, digits, s.precision < 0))
}

func (s spec) float(x float64) string {
	sign := s.sign(math.Signbit(x))
	switch {
	case s.has("#"):
		unsupported("printf's # on a float")
	case math.IsNaN(x):
		return s.inCase(s.pad(sign, "nan", false))
	case math.IsInf(x, 0):
		return s.inCase(s.pad(sign, "inf", false))
	case s.precision < 0:
		s.precision = 6
	}
	verb := s.verb | 0x20
	if verb == 'g' {
		s.precision = max(s.precision, 1)
	}
	return s.inCase(s.pad(sign, strconv.FormatFloat(math.Abs(x), verb, s.precision, 64), true))
}

func (s spec) inCase(text string) string {
	if s.verb&0x20 == 0 {
		return strings.ToUpper(text)
	}
	return text
}
