package names

import (
	_ "embed"
	"strings"
	"sync"
)

// A CallForm says how to rewrite a call that uses a C++ overload or a default argument which the
// other dialect lacks. At most one form of a name applies to a call.
type CallForm struct {
	Arguments     int    // applies to calls with this many; -1 for any
	Rename        string // the function to call; "" for the usual name
	Append        string // arguments to add at the end, such as "0"
	CastArguments [2]int // the arguments to cast, from 1; 0 for none
	CastTo        string // a type for a C-style cast, such as "const void *"
	Header        string // the support header that declares this form; "" if the target has it
}

//go:embed tables/calls.tsv
var callTable string

var calls = sync.OnceValue(func() map[string][]CallForm {
	forms := make(map[string][]CallForm)
	for r := range rows(callTable) {
		name, count := r.text(), r.text()
		form := CallForm{
			Arguments:     -1,
			Rename:        r.text(),
			Append:        r.text(),
			CastArguments: positions(r.text()),
			CastTo:        r.text(),
			Header:        r.text(),
		}
		if count != "any" {
			form.Arguments = number(count)
		}
		forms[name] = append(forms[name], form)
	}
	return forms
})

// Calls returns the special forms of a CUDA or HIP function, by its name in the source.
// The caller must not change the result.
func Calls(name string) []CallForm { return calls()[name] }

func positions(cell string) [2]int {
	first, second, _ := strings.Cut(cell, ",")
	return [2]int{number(first), number(second)}
}
