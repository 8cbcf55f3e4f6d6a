package compare

import (
	"slices"
	"strings"
)

type convertibility int

const (
	implicitly convertibility = iota
	// byCast keeps the bits, and their meaning.
	byCast
	never
)

// conversion says how one canonical type of an API becomes another.
func conversion(given, wanted Type, api *API) convertibility {
	a, b := api.representation(given), api.representation(wanted)
	switch {
	case given.String() == wanted.String():
		return implicitly
	case a == "pointer" && b == "pointer":
		return pointerConversion(given, wanted, api)
	case a == "integer" && b == "integer" && integerSizes[wanted.Base] >= min(integerSizes[given.Base], 4), a == "float" && b == "float",
		a == "enumeration" && b == "integer", b == "struct" && wanted.Base == "dim3" && a == "integer":
		return implicitly
	case a == "enumeration" && api.areAlike(given.Base, wanted.Base):
		return byCast
	}
	return never
}

// sameBits lists the types that their documentation says are laid out alike, or may be used for one another.
var sameBits = [][]string{
	{"__half", "unsigned short"}, {"long", "long long"}, {"unsigned long", "unsigned long long"}, {"int", "unsigned int"},
	{"cudaArray", "CUarray_st"}, {"cudaMipmappedArray", "CUmipmappedArray_st"}, {"cudaGraphicsResource", "CUgraphicsResource_st"},
}

func pointerConversion(given, wanted Type, api *API) convertibility {
	switch {
	case wanted.pointers() == 1 && wanted.Base == "void":
		if given.Signature != nil || given.Const[given.pointers()-1] && !wanted.Const[0] {
			return byCast
		}
	case wanted.pointers() == 2 && wanted.Base == "void" && given.pointers() == 2 && given.Base != "void":
		return byCast
	case given.pointers() != wanted.pointers() || given.Signature != nil || wanted.Signature != nil:
		return never
	case given.Base != wanted.Base && !api.areAlike(given.Base, wanted.Base):
		return never
	case given.Base != wanted.Base || !keepsConst(given.Const, wanted.Const):
		return byCast
	}
	return implicitly
}

// areAlike reports whether two types of an API mean the same by the same bits, as many of CUDA's driver and runtime do.
func (api *API) areAlike(a, b string) bool {
	if slices.ContainsFunc(sameBits, func(alike []string) bool { return slices.Contains(alike, a) && slices.Contains(alike, b) }) {
		return true
	}
	if x, y := api.Records[a], api.Records[b]; x != nil && y != nil {
		return x.Members != nil && slices.EqualFunc(x.Members, y.Members, func(m, n Member) bool { return m.Name == n.Name })
	}
	x, y, shared := api.meanings(a), api.meanings(b), 0
	for meaning, number := range x {
		if other, ok := y[meaning]; ok && other != number {
			return false
		} else if ok {
			shared++
		}
	}
	return shared > min(len(x), len(y))/2
}

// meanings gives an enumeration's numbers by what is left of their names without the start that they share.
func (api *API) meanings(enumeration string) map[string]int64 {
	if api.Enumerations[enumeration] == nil {
		return nil
	}
	enumerators := api.Enumerations[enumeration].Enumerators
	prefix := stem(enumerators[0])
	for _, name := range enumerators {
		for !strings.HasPrefix(stem(name), prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	numbers := map[string]int64{}
	for _, name := range enumerators {
		numbers[strings.TrimPrefix(stem(name), prefix)] = api.Constants[name].Number
	}
	return numbers
}

// keepsConst is C++'s rule: const may be added at a level if all the levels outside it are const too.
func keepsConst(given, wanted []bool) bool {
	allConst := true
	for level := len(given) - 2; level >= 0; level-- {
		if given[level] && !wanted[level] || given[level] != wanted[level] && !allConst {
			return false
		}
		allConst = allConst && wanted[level]
	}
	return true
}
