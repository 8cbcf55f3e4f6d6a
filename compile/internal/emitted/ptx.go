package emitted

import (
	"strconv"
	"strings"

	"github.com/kernport/kernport/internal/lazy"
)

var (
	ptxFunction = lazy.Regexp(`^(\.visible |\.weak )?\.(entry|func) +(?:\([^)]*\) *)?([\w$]+)\(`)
	ptxVariable = lazy.Regexp(`^(?:\.visible |\.weak )?\.(?:global|const) (?:\.\S+ |\d+ )*(\w+)`)
	ptxPlace    = lazy.Regexp(`^\s*\.loc\s+(\d+) (\d+)`)
	ptxFile     = lazy.Regexp(`(?m)^\s*\.file\s+(\d+) "(.*)"`)
	// nvcc puts a prefix of the given length before the names that have internal linkage.
	ptxStatic = lazy.Regexp(`^__nv_static_(\d+)_`)
	// Virtual tables, a function's static variables, and their guards.
	ptxMade = lazy.Regexp(`^_Z[TZG]`)
	// The start of a mangled name, and each name that is nested in it.
	mangled   = lazy.Regexp(`^_ZN?[KL]*`)
	component = lazy.Regexp(`^L?(\d+)`)
)

// FromPTX reads what nvcc writes with -G and relocatable device code.
func FromPTX(text string) (all []Definition) {
	files := map[string]string{}
	for _, match := range ptxFile().FindAllStringSubmatch(text, -1) {
		files[match[1]] = match[2]
	}
	// open is the function whose body has not begun. If a declaration ends first, it was a prototype.
	var open *Definition
	for line := range strings.Lines(text) {
		if f := ptxFunction().FindStringSubmatch(line); f != nil {
			if open = nil; f[2] == "entry" {
				open = &Definition{Kind: Kernel, Name: sourceName(f[3])}
			} else if f[1] != "" {
				open = &Definition{Kind: Function, Name: sourceName(f[3])}
			}
		} else if v := ptxVariable().FindStringSubmatch(line); v != nil && !ptxMade().MatchString(withoutPrefix(v[1])) {
			all = append(all, Definition{Kind: Variable, Name: sourceName(v[1])})
		} else if place := ptxPlace().FindStringSubmatch(line); place != nil && open != nil {
			open.File = files[place[1]]
			open.Line, _ = strconv.Atoi(place[2])
			all, open = append(all, *open), nil
		} else if line[0] == ';' {
			open = nil
		}
	}
	return all
}

func withoutPrefix(symbol string) string {
	if match := ptxStatic().FindStringSubmatch(symbol); match != nil {
		length, _ := strconv.Atoi(match[1])
		return symbol[min(len(match[0])+length+1, len(symbol)):]
	}
	return symbol
}

// sourceName returns a symbol's name with no scope or parameters: _ZN2ns4scanIiEEvT_ gives scan.
func sourceName(symbol string) string {
	name := withoutPrefix(symbol)
	start := mangled().FindString(name)
	for rest := name[len(start):]; start != ""; {
		match := component().FindStringSubmatch(rest)
		if match == nil {
			break
		}
		length, _ := strconv.Atoi(match[1])
		rest = rest[len(match[0]):]
		name, rest = rest[:min(length, len(rest))], rest[min(length, len(rest)):]
		if !strings.Contains(start, "N") {
			break
		}
	}
	return name
}
