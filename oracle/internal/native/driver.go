package native

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Call is a thunk with a record for it.
type Call struct {
	Thunk  *Thunk
	Record Record
}

// ThunksOf returns the names of a module's thunks.
func ThunksOf(m *ir.Module) (names []string) {
	for _, f := range m.Funcs() {
		if strings.HasSuffix(f.Name(), thunkSuffix) {
			names = append(names, f.Name())
		}
	}
	return names
}

// Table returns the text of an array of thunks. It goes after the module that has them.
func Table(m *ir.Module, name string, thunks []string) string {
	bytes, entries := m.PointerTo(ir.I8, 0), make([]string, len(thunks))
	for i, thunk := range thunks {
		entries[i] = fmt.Sprintf("%s bitcast (%s @%s to %[1]s)", bytes, m.Func(thunk).Ref().Type(), ir.AppendName(nil, thunk))
	}
	return fmt.Sprintf("@%s = constant [%d x %s] [%s]\n", name, len(thunks), bytes, strings.Join(entries, ", "))
}

// Driver returns the text of a @main that makes each call, and then writes all the
// records to stdout. It goes after the module that has the thunks.
func Driver(m *ir.Module, calls []Call) string {
	var data, body strings.Builder
	for _, call := range calls {
		data.Write(call.Record.Bytes)
	}
	all, bytes := ir.ArrayType(uint64(data.Len()), ir.I8), m.PointerTo(ir.I8, 0)
	pointer := func(offset int) string {
		return fmt.Sprintf("%s getelementptr (%s, %s @irsift.records, i64 0, i64 %d)", bytes, all, m.PointerTo(all, 0), offset)
	}
	offset := 0
	for _, call := range calls {
		fmt.Fprintf(&body, "  call void @%s(%s)\n", ir.AppendName(nil, call.Thunk.Func.Name()), pointer(offset))
		offset += len(call.Record.Bytes)
	}
	return "@irsift.records = internal global " + all.String() + " c" + string(ir.AppendQuoted(nil, data.String())) + ", align " + strconv.Itoa(Align) +
		fmt.Sprintf("\ndeclare i64 @write(i32, %s, i64)\ndefine i32 @main() noinline optnone {\n%s  call i64 @write(i32 1, %s, i64 %d)\n  ret i32 0\n}\n",
			bytes, &body, pointer(0), offset)
}
