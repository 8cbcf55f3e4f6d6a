package survey

import (
	"bytes"
	"iter"
	"slices"
	"unicode"

	"github.com/kernport/kernport/internal/front/unit"
)

// self returns the file's node, or an empty one if it is translated alone.
func (v *View) self() *node {
	if len(v.inputs) > 1 {
		if n := v.graph().files[v.file.Absolute]; n != nil {
			return n
		}
	}
	return &node{}
}

// DirectIncluders returns the files that name the file in an #include.
func (v *View) DirectIncluders() (files []*unit.Header) {
	for _, n := range v.self().includedBy {
		if h := n.Loader.Read(n.Path); h != nil {
			files = append(files, h)
		}
	}
	return files
}

// DeviceFunctions returns the names that seem to be of functions which the file marks __device__, without a macro.
func (v *View) DeviceFunctions() []string { return v.self().deviceFunctions }

// IncludersDeviceFunctions is DeviceFunctions for the DirectIncluders, and reads none of them again.
func (v *View) IncludersDeviceFunctions() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, n := range v.self().includedBy {
			if slices.ContainsFunc(n.deviceFunctions, func(name string) bool { return !yield(name) }) {
				return
			}
		}
	}
}

func deviceFunctions(text []byte) (names []string) {
	const longestHead = 256
	for {
		// The search is for a rarer first byte than the underscore.
		_, rest, found := bytes.Cut(text, []byte("vice__"))
		if !found {
			return names
		}
		text = rest
		if end := bytes.IndexAny(rest[:min(len(rest), longestHead)], "(;={"); end >= 0 && rest[end] == '(' {
			head := bytes.TrimSpace(rest[:end])
			if bytes.HasSuffix(head, []byte(">")) {
				head = head[:max(bytes.LastIndexByte(head, '<'), 0)]
			}
			start := bytes.LastIndexFunc(head, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			if name := string(head[start+1:]); name != "" && name != "operator" {
				names = append(names, name)
			}
		}
	}
}
