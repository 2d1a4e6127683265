package gen

import (
	"math/bits"
	"math/rand/v2"
)

// Choices is the one source of a program's decisions.
type Choices struct {
	random *rand.Rand
	data   []byte
}

// FromSeed returns an endless stream of choices.
func FromSeed(seed uint64) *Choices { return &Choices{random: rand.New(rand.NewPCG(seed, 0))} }

// FromBytes reads each choice from as few bytes as hold it, so that a small
// change of data is a small change of program. After the last, all are zero.
func FromBytes(data []byte) *Choices { return &Choices{data: data} }

func (c *Choices) take(bytes int) (n uint64) {
	if c.random != nil {
		return c.random.Uint64()
	}
	for ; bytes > 0 && len(c.data) > 0; bytes-- {
		n, c.data = n<<8|uint64(c.data[0]), c.data[1:]
	}
	return n
}

// Bits returns 64 chosen bits.
func (c *Choices) Bits() uint64 { return c.take(8) }

func (c *Choices) below(n int) int { return int(c.take((bits.Len(uint(n))+7)/8) % uint64(n)) }

// between includes both ends.
func (c *Choices) between(least, most int) int { return least + c.below(most-least+1) }

// oneIn is false when the choices have run out, so generation then winds down.
func (c *Choices) oneIn(n int) bool { return c.below(n) == n-1 }

func pick[T any](c *Choices, list []T) T { return list[c.below(len(list))] }

func oneOf[T any](c *Choices, list ...T) T { return pick(c, list) }
