package survey

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/names"
)

// vendorWords are the parts of a name such as USE_ROCM, which is the user's but speaks for itself.
var vendorWords = map[ast.Dialect][]string{ast.HIP: {"HIP", "ROCM", "AMD"}, ast.CUDA: {"CUDA", "NVIDIA"}}

// SwitchOf returns the first macro in a conditional's tests that names a dialect's vendor, or "".
func SwitchOf(file *token.File, c *token.Conditional, d ast.Dialect) string {
	for _, branch := range c.Branches {
		for _, t := range file.Operands(branch.Directive) {
			for part := range strings.SplitSeq(file.Words[t.Word], "_") {
				if slices.Contains(vendorWords[d], part) {
					return file.Words[t.Word]
				}
			}
		}
	}
	return ""
}

// eachSwitch visits the conditionals on a macro that names the target, and that only a flag can set.
func eachSwitch(u *unit.Unit, target ast.Dialect, visit func(file source, c *token.Conditional, name string)) {
	for _, file := range filesOf(u) {
		for _, c := range file.Conditionals() {
			name := SwitchOf(file.File, c, target)
			if _, isVendors := vendorMacro(name); name != "" && !isVendors && !strings.HasPrefix(name, "KERNPORT_") && u.Macros.Lookup(name) == nil {
				visit(file, c, name)
			}
		}
	}
}

// neededSwitches returns the macros without which a build takes a branch for the source, where there is one for the target.
func neededSwitches(u *unit.Unit, marks *marks, target ast.Dialect) (switches []string) {
	eachSwitch(u, target, func(file source, c *token.Conditional, name string) {
		if slices.Contains(switches, name) || len(c.Branches) == 1 {
			return
		}
		sideTaken := func(isOn bool) ast.Dialect {
			state := macro.State{Outside: func(other string) (defined, value macro.Value) {
				if defined, value, isVendors := (Compiler{Dialect: target}).Macro(other); isVendors || u.Macros.Lookup(other) != nil {
					return defined, value
				}
				return macro.Truth(isOn && other == name), macro.Truth(isOn && other == name)
			}}
			taken := state.Taken(file.File, c)
			if first := slices.Index(taken, true); first >= 0 && !slices.Contains(taken[first+1:], true) {
				return marks.side(file, c.Branches[first])
			}
			return 0
		}
		isForTarget := func(b *token.Branch) bool { return marks.side(file, b) == target }
		if source := otherVendor(target); sideTaken(false) == source && sideTaken(true) != source && slices.ContainsFunc(c.Branches, isForTarget) {
			switches = append(switches, kept(name))
		}
	})
	return switches
}

// marks finds the vendors' names and headers in the files of a unit.
type marks struct {
	unit *unit.Unit
	// found holds their offsets in order, by path and by dialect. An #include of the user's counts as all that it holds.
	found map[string]*[ast.OpenCL + 1][]ast.Pos
}

func newMarks(u *unit.Unit) *marks {
	return &marks{u, map[string]*[ast.OpenCL + 1][]ast.Pos{}}
}

func (m *marks) of(file source) *[ast.OpenCL + 1][]ast.Pos {
	if m.found[file.path] != nil {
		return m.found[file.path]
	}
	found := new([ast.OpenCL + 1][]ast.Pos)
	m.found[file.path] = found
	vendors := make([]ast.Dialect, len(file.Words))
	for w, word := range file.Words {
		vendors[w] = names.Vendor(word)
	}
	for i, t := range file.Tokens {
		// A port may give the other vendor's names a meaning, as in `#define cudaFree hipFree` and `typedef hipEvent_t cudaEvent_t`.
		if d := vendors[t.Word]; d != 0 && file.Spelling(file.At(i-1)) != "define" && file.Spelling(file.At(i-2)) != "typedef" && file.At(i+1).Kind != token.Assign {
			found[d] = append(found[d], t.Start)
		}
	}
	for _, d := range file.Directives {
		include, isInclude := file.Include(d)
		if !isInclude {
			continue
		}
		var shown [ast.OpenCL + 1]bool
		if h := m.unit.LoadedBy().Find(include, file.path); h != nil {
			shown = m.inFile(source{h.Path, h.Tokens})
		} else {
			shown[IncludeVendor(file.File, d)] = true
		}
		for _, vendor := range []ast.Dialect{ast.CUDA, ast.HIP} {
			if shown[vendor] {
				found[vendor] = append(found[vendor], d.Start)
			}
		}
	}
	for _, offsets := range found {
		slices.Sort(offsets)
	}
	return found
}

func (m *marks) inFile(file source) (shown [ast.OpenCL + 1]bool) {
	for d, offsets := range m.of(file) {
		shown[d] = offsets != nil
	}
	return shown
}

// side returns the one dialect that a branch shows, or 0.
func (m *marks) side(file source, branch *token.Branch) (side ast.Dialect) {
	for d, offsets := range m.of(file) {
		if i, _ := slices.BinarySearch(offsets, branch.Body.Start); i < len(offsets) && offsets[i] < branch.Body.End {
			if side != 0 {
				return 0
			}
			side = ast.Dialect(d)
		}
	}
	return side
}
