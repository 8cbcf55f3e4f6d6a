package ptx

import (
	"slices"
	"strconv"
	"strings"
)

func isAtomic(m mnemonic) bool { return m.opcode == "atom" || m.opcode == "red" }

var vectorLengths = map[string]string{"v2": "2", "v4": "4", "v8": "8"}

// scalarAtomics gives the table's forms of atom and red: no cache policy, which is a hint, and
// one instruction for each element of a vector, since only each element is atomic.
// Any other instruction, and one whose arguments do not fit, comes back as it is.
func scalarAtomics(in instruction) []instruction {
	m := split(in.name)
	if !isAtomic(m) || in.err != nil || len(in.args) < 2 || len(m.types) != 1 {
		return []instruction{in}
	}
	if m.has("L2::cache_hint") {
		in.name, in.args = strings.Replace(in.name, ".L2::cache_hint", "", 1), in.args[:len(in.args)-1]
	}
	length, _ := strconv.Atoi(m.lookUp(vectorLengths))
	if length == 0 || slices.ContainsFunc(in.args, func(a arg) bool {
		return !a.isAddress() && a.kind != sinkArg && (a.kind != vectorArg || len(a.parts) != length)
	}) {
		return []instruction{in}
	}
	var elements []instruction
	for i := range length {
		element := instruction{name: strings.Replace(in.name, ".v"+strconv.Itoa(length), "", 1), guard: in.guard}
		for _, a := range in.args {
			if a.isAddress() {
				a.offset = i * types[m.types[0]].width / 8
			} else if a.kind == vectorArg {
				a = a.parts[i]
			}
			element.args = append(element.args, a)
		}
		if m.opcode == "atom" && slices.ContainsFunc(elements, func(earlier instruction) bool { return element.reads(earlier.args[0]) }) {
			return []instruction{in}
		}
		elements = append(elements, element)
	}
	return elements
}

// reads reports whether a register is among an instruction's sources.
func (in instruction) reads(r arg) bool {
	same := func(a arg) bool {
		return a.kind == r.kind && (a.kind == operandArg && a.operand == r.operand || a.kind == localArg && a.local == r.local)
	}
	return slices.ContainsFunc(in.args[1:], func(a arg) bool { return same(a) || slices.ContainsFunc(a.parts, same) })
}
