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
	// Drop is an argument that the target does not take, and that must be null. Insert is where it takes a null more.
	Drop, Insert int
	// OnlyFor is set if releases differ in what they take at Drop: it is dropped only if it may point to this type.
	OnlyFor string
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
		if null, drops := strings.CutPrefix(r.text(), "-"); drops {
			form.Drop = number(null)
		} else {
			form.Insert = number(strings.TrimPrefix(null, "+"))
		}
		if form.OnlyFor = r.text(); count != "any" {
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

// FormOf returns the form that applies to a call, or the zero CallForm.
func FormOf(name string, arguments int) CallForm {
	for _, form := range Calls(name) {
		if form.Arguments < 0 || form.Arguments == arguments {
			return form
		}
	}
	return CallForm{}
}
