package guest

import (
	"fmt"
	"strconv"
	"strings"
)

// A guest has one thread, so these routines only load and store. T is the integer, and SIZE its bytes.

const (
	atomicLoad = `define weak T @__atomic_load_SIZE(T* %p, i32 %order) {
  %old = load T, T* %p
  ret T %old
}`
	atomicStore = `define weak void @__atomic_store_SIZE(T* %p, T %x, i32 %order) {
  store T %x, T* %p
  ret void
}`
	atomicSwap = `define weak zeroext i1 @__atomic_compare_exchange_SIZE(T* %p, T* %expected, T %x, i32 %success, i32 %failure) {
  %old = load T, T* %p
  %wanted = load T, T* %expected
  %same = icmp eq T %old, %wanted
  %new = select i1 %same, T %x, T %old
  store T %new, T* %p
  store T %old, T* %expected
  ret i1 %same
}`
	atomicUpdate = `define weak T @%s_SIZE(T* %%p, %s) {
  %%old = load T, T* %%p
  %s
  store T %%new, T* %%p
  ret T %%old
}`
)

func (l library) addAtomics() {
	texts := []string{atomicLoad, atomicStore, atomicSwap}
	update := func(name, params, code string) { texts = append(texts, fmt.Sprintf(atomicUpdate, name, params, code)) }
	const operand, ordered, replace = "T %x", "T %x, i32 %order", "%new = or T %x, 0"
	codes := map[string]string{"nand": "%both = and T %old, %x\n  %new = xor T %both, -1"}
	for _, opcode := range strings.Fields("add sub and or xor") {
		codes[opcode] = "%new = " + opcode + " T %old, %x"
	}
	for name, code := range codes {
		update("__atomic_fetch_"+name, ordered, code)
		update("__sync_fetch_and_"+name, operand, code)
	}
	for name, predicate := range map[string]string{"max": "sgt", "min": "slt", "umax": "ugt", "umin": "ult"} {
		update("__sync_fetch_and_"+name, operand, "%stays = icmp "+predicate+" T %old, %x\n  %new = select i1 %stays, T %old, T %x")
	}
	update("__atomic_exchange", ordered, replace)
	update("__sync_lock_test_and_set", operand, replace)
	update("__sync_val_compare_and_swap", "T %wanted, T %x", "%same = icmp eq T %old, %wanted\n  %new = select i1 %same, T %x, T %old")
	for size := 1; size <= 16; size *= 2 {
		t := "i" + strconv.Itoa(8*size)
		result := map[int]string{1: "zeroext ", 2: "zeroext ", 4: "signext "}[size] + t
		sized := strings.NewReplacer("SIZE", strconv.Itoa(size), "weak T", "weak "+result, "T", t)
		for _, text := range texts {
			l.add(sized.Replace(text)+"\n", "")
		}
	}
}
