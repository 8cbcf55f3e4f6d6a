package clext

import (
	"fmt"
	"strings"

	"github.com/kernport/kernport/internal/lazy"
)

// A State is what the user has said of a feature.
type State uint8

// The states.
const (
	Unstated State = iota
	On
	Off
)

// Features holds the states, by the name of each feature's macro. The zero Features states nothing.
type Features map[string]State

const all = "all"

var featureName = lazy.Regexp(`^(__opencl_c_|cl_|__cl_)\w+$`)

// Parse reads the values of -D, and those of -cl-ext, which are lists such as +a,-b. As
// in clang, "all" names every feature and the last word holds. -cl-ext prevails over -D.
func Parse(defines, lists []string) (Features, error) {
	features := Features{}
	for _, define := range defines {
		if name, _, _ := strings.Cut(define, "="); featureName().MatchString(name) {
			features[name] = On
		}
	}
	for _, list := range lists {
		for item := range strings.SplitSeq(list, ",") {
			state := On
			name, off := strings.CutPrefix(item, "-")
			if off {
				state = Off
			} else {
				name = strings.TrimPrefix(item, "+")
			}
			if name == all {
				clear(features)
			} else if !featureName().MatchString(name) {
				return nil, fmt.Errorf("-cl-ext takes features such as +__opencl_c_subgroups,-cl_khr_fp64, not %q", item)
			}
			features[name] = state
		}
	}
	return features, nil
}

// State returns what is said of a feature or extension.
func (f Features) State(name string) State {
	if state, said := f[name]; said {
		return state
	}
	return f[all]
}
