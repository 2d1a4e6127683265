package runner

import (
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// requiredShape returns the one shape of workgroup that a kernel allows, if it states that.
func requiredShape(m *ir.Module, f *ir.Func) (shape [3]int, stated bool) {
	node := m.Node(f.Attachments().Get("reqd_work_group_size"))
	if node == nil {
		return shape, false
	}
	for i, field := range node.Fields()[:min(len(node.Fields()), len(shape))] {
		if n := field.Const(); n != nil {
			shape[i] = int(min(n.Uint(), interp.MaxItems+1))
		}
	}
	return shape, true
}

// allowsShape reports whether a kernel or shader may be started with such workgroups.
func allowsShape(m *ir.Module, f *ir.Func, shape [3]int) bool {
	required, isRequired := requiredShape(m, f)
	sizes, stated := f.CallAttrs().Func.Pair("amdgpu-flat-work-group-size")
	from, to, _ := strings.Cut(sizes.Value, ",")
	least, _ := strconv.Atoi(strings.TrimSpace(from))
	most, _ := strconv.Atoi(strings.TrimSpace(to))
	items := shape[0] * shape[1] * shape[2]
	return (!isRequired || shape == required) && (!stated || least <= items && items <= most) && 0 < items && items <= interp.MaxItems
}

// gridsOf returns those to try a kernel on, if its module asks for more than a work-item's first number.
// A grid has only the dimensions that the module asks about, as work-items that differ in no other would race.
func gridsOf(m *ir.Module, f *ir.Func) (grids []interp.Grid) {
	asks := func(name string) bool { return m.Func("llvm.amdgcn."+name) != nil }
	required, isRequired := requiredShape(m, f)
	if f.CallAttrs().Conv != "amdgpu_kernel" || !isRequired && !slices.ContainsFunc([]string{"workgroup.id.x", "workitem.id.y", "s.barrier"}, asks) {
		return nil
	}
	for _, grid := range []interp.Grid{
		{Shape: [3]int{64, 1, 1}, Groups: [3]int{2, 1, 1}}, {Shape: [3]int{8, 4, 2}, Groups: [3]int{2, 2, 2}},
		{Shape: [3]int{128, 1, 1}, Groups: [3]int{1, 2, 1}}, {Shape: [3]int{16, 16, 1}, Groups: [3]int{2, 1, 1}},
		{Shape: [3]int{256, 1, 1}, Groups: [3]int{1, 1, 1}}, {Shape: [3]int{5, 3, 1}, Groups: [3]int{3, 1, 2}},
		{Shape: [3]int{100, 1, 1}, Groups: [3]int{3, 1, 1}}, {Shape: [3]int{1, 1, 1}, Groups: [3]int{1, 1, 1}},
	} {
		for i, letter := range []string{"x", "y", "z"} {
			if !asks("workitem.id." + letter) {
				grid.Shape[i] = 1
			}
			if !asks("workgroup.id." + letter) {
				grid.Groups[i] = 1
			}
		}
		if isRequired {
			grid.Shape = required
		}
		if allowsShape(m, f, grid.Shape) {
			grids = append(grids, grid)
		}
	}
	return grids
}
