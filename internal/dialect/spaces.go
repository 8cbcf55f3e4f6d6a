package dialect

import "github.com/kernport/kernport/grammar/ast"

// A spelling gives a meaning's keyword in each dialect. OpenCL's keywords may
// also be written without their underscores.
type spelling[Meaning comparable] struct {
	meaning Meaning
	cuda    string // and HIP
	openCL  string
}

var spaces = []spelling[ast.Space]{
	{ast.SpaceGlobal, "__device__", "__global"},
	{ast.SpaceConstant, "__constant__", "__constant"},
	{ast.SpaceShared, "__shared__", "__local"},
	{ast.SpacePrivate, "", "__private"},
	{ast.SpaceGeneric, "", "__generic"},
	{ast.SpaceManaged, "__managed__", ""},
}

var executions = []spelling[ast.Execution]{
	{ast.OnHost, "__host__", ""},
	{ast.OnDevice, "__device__", ""},
	{ast.Kernel, "__global__", "__kernel"},
}

func meaningOf[Meaning comparable](table []spelling[Meaning], word string, d ast.Dialect) (none Meaning) {
	for _, s := range table {
		if word == s.cuda || word == s.openCL || (d == ast.OpenCL && s.openCL != "" && word == s.openCL[2:]) {
			return s.meaning
		}
	}
	return none
}

// Space returns the address space that a word names in a dialect, or SpaceNone.
func Space(word string, d ast.Dialect) ast.Space { return meaningOf(spaces, word, d) }

// Execution returns the execution space that a word names in a dialect, or 0.
// __device__ names a Space too: what it is applied to decides.
func Execution(word string, d ast.Dialect) ast.Execution { return meaningOf(executions, word, d) }

// Keywords returns every word that names an address space or execution space in a dialect.
func Keywords(d ast.Dialect) []string {
	var words []string
	add := func(cuda, openCL string) {
		if cuda != "" {
			words = append(words, cuda)
		}
		if openCL != "" && d == ast.OpenCL {
			words = append(words, openCL, openCL[2:])
		}
	}
	for _, s := range spaces {
		add(s.cuda, s.openCL)
	}
	for _, s := range executions {
		add(s.cuda, s.openCL)
	}
	return words
}
