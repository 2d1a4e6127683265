package oracle

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"strconv"
	"strings"

	"github.com/irsift/irsift/oracle/internal/interp"
)

const noArguments = "none"

// formatInput writes an input as the manual describes it.
func formatInput(input interp.Input) string {
	var items []string
	for _, arg := range input.Args {
		lanes := make([]string, len(arg.Lanes))
		for i, lane := range arg.Lanes {
			lanes[i] = formatLane(lane)
		}
		items = append(items, "%"+url.QueryEscape(arg.Name)+"="+strings.Join(lanes, ","))
	}
	for i, buffer := range input.Buffers {
		if items = append(items, fmt.Sprintf("&%d=%x", i, buffer.Data)); buffer.Skew != 0 {
			items = append(items, fmt.Sprintf("skew=%d", buffer.Skew))
		}
		if buffer.Constant {
			items = append(items, "constant")
		}
		for _, at := range buffer.Poison {
			items = append(items, fmt.Sprintf("poison=%d", at))
		}
	}
	if input.Items != 0 {
		items = append(items, fmt.Sprintf("items=%d", input.Items))
	}
	for _, box := range []struct {
		key   string
		sizes [3]int
	}{{"shape", input.Grid.Shape}, {"groups", input.Grid.Groups}} {
		if box.sizes != [3]int{} {
			items = append(items, fmt.Sprintf("%s=%dx%dx%d", box.key, box.sizes[0], box.sizes[1], box.sizes[2]))
		}
	}
	if input.VScale != 0 {
		items = append(items, fmt.Sprintf("vscale=%d", input.VScale))
	}
	if input.World != 0 {
		items = append(items, fmt.Sprintf("world=%d", input.World))
	}
	if items == nil {
		return noArguments
	}
	return strings.Join(items, " ")
}

func formatLane(lane interp.Lane) string {
	switch {
	case lane.Kind == interp.Poison:
		return "poison"
	case lane.Kind == interp.Undef:
		return "undef"
	case lane.Kind == interp.Pointer:
		return fmt.Sprintf("&%d+%d", lane.Buffer, lane.Bits)
	case lane.Wide != nil:
		return fmt.Sprintf("%#x", lane.Wide)
	}
	return fmt.Sprintf("%#x", lane.Bits)
}

func parseInput(line string) (input interp.Input, err error) {
	for item := range strings.FieldsSeq(line) {
		if item == noArguments {
			continue
		}
		key, value, _ := strings.Cut(item, "=")
		if err := addInputItem(&input, key, value); err != nil {
			return input, fmt.Errorf("bad %s in the input: %w", key, err)
		}
	}
	for _, arg := range input.Args {
		for _, lane := range arg.Lanes {
			if lane.Kind == interp.Pointer && lane.Buffer >= len(input.Buffers) {
				return input, fmt.Errorf("the input has no buffer &%d", lane.Buffer)
			}
		}
	}
	return input, nil
}

func addInputItem(input *interp.Input, key, value string) (err error) {
	last := len(input.Buffers) - 1
	switch {
	case strings.HasPrefix(key, "%"):
		var arg interp.Arg
		arg.Name, err = url.QueryUnescape(key[1:])
		for field := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' }) {
			lane, ok := parseLane(field)
			if !ok {
				return fmt.Errorf("%q is no number, pointer, poison or undef", field)
			}
			arg.Lanes = append(arg.Lanes, lane)
		}
		input.Args = append(input.Args, arg)
	case key == "&"+strconv.Itoa(last+1):
		var data []byte
		if data, err = hex.DecodeString(value); len(data) > interp.MaxBufferSize || last+1 == interp.MaxBuffers {
			return fmt.Errorf("the limit is %d buffers of %d bytes", interp.MaxBuffers, interp.MaxBufferSize)
		}
		input.Buffers = append(input.Buffers, interp.Buffer{Data: data})
	case key == "constant" && last >= 0:
		input.Buffers[last].Constant = true
	case key == "skew" && last >= 0:
		input.Buffers[last].Skew, err = numberBelow(value, interp.MaxSkew)
	case key == "poison" && last >= 0:
		var at int
		at, err = numberBelow(value, len(input.Buffers[last].Data))
		input.Buffers[last].Poison = append(input.Buffers[last].Poison, at)
	case key == "items":
		input.Items, err = numberBelow(value, interp.MaxItems+1)
	case key == "shape":
		input.Grid.Shape, err = boxUpTo(value, interp.MaxItems)
	case key == "groups":
		input.Grid.Groups, err = boxUpTo(value, interp.MaxGroups)
	case key == "vscale":
		input.VScale, err = numberBelow(value, interp.MaxVScale+1)
	case key == "world":
		input.World, err = strconv.ParseUint(value, 0, 64)
	default:
		err = errors.New("expected %NAME, the next buffer, or skew, poison or constant after one")
	}
	return err
}

func numberBelow(digits string, limit int) (int, error) {
	n, err := strconv.Atoi(digits)
	if err != nil || n < 0 || n >= limit {
		return 0, fmt.Errorf("expected a number below %d", limit)
	}
	return n, nil
}

func parseLane(field string) (interp.Lane, bool) {
	switch {
	case field == "poison":
		return interp.Lane{Kind: interp.Poison}, true
	case field == "undef":
		return interp.Lane{Kind: interp.Undef}, true
	case field[0] == '&':
		number, digits, _ := strings.Cut(field[1:], "+")
		buffer, err := numberBelow(number, interp.MaxBuffers)
		offset, offsetErr := strconv.ParseUint(digits, 0, 64)
		return interp.Lane{Kind: interp.Pointer, Buffer: buffer, Bits: offset}, err == nil && offsetErr == nil
	}
	n, ok := new(big.Int).SetString(field, 0)
	if ok && n.IsUint64() {
		return interp.Lane{Bits: n.Uint64()}, true
	}
	return interp.Lane{Wide: n}, ok
}

// boxUpTo reads three sizes, such as 8x8x1.
func boxUpTo(text string, most int) (box [3]int, err error) {
	sizes := strings.Split(text, "x")
	if len(sizes) != len(box) {
		return box, errors.New("expected three sizes, such as 8x8x1")
	}
	for i := 0; i < len(box) && err == nil; i++ {
		box[i], err = numberBelow(sizes[i], most+1)
	}
	return box, err
}
