package dialect

import (
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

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
		if word == "" {
			break
		}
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

// AttributeKeyword returns the CUDA keyword that an attribute such as shared or
// __shared__ stands for, or "".
func AttributeKeyword(attribute string) string {
	if !strings.HasPrefix(attribute, "__") {
		attribute = "__" + attribute + "__"
	}
	if strings.HasSuffix(attribute, "__") && (Space(attribute, ast.CUDA) != ast.SpaceNone || Execution(attribute, ast.CUDA) != 0) {
		return attribute
	}
	return ""
}

func spell[Meaning comparable](table []spelling[Meaning], meaning Meaning, d ast.Dialect) string {
	for _, s := range table {
		switch {
		case s.meaning != meaning:
		case d == ast.OpenCL:
			return s.openCL
		default:
			return s.cuda
		}
	}
	return ""
}

// SpellSpace returns a space's keyword. It is "" for private memory, which goes
// without saying, and where the dialect has none: generic in CUDA and HIP, managed
// in OpenCL. SpellNumbered spells SpaceNumbered.
func SpellSpace(space ast.Space, d ast.Dialect) string {
	if space == ast.SpacePrivate {
		return ""
	}
	return spell(spaces, space, d)
}

// SpellNumbered returns the attribute for a target's own space n, which is the same in every dialect.
func SpellNumbered(n int) string { return "__attribute__((address_space(" + strconv.Itoa(n) + ")))" }

// SpellExecution returns the keywords for a set of execution spaces, such as
// "__host__ __device__". OpenCL marks only kernels.
func SpellExecution(e ast.Execution, d ast.Dialect) string {
	var words []string
	for _, s := range executions {
		if word := spell(executions, e&s.meaning, d); word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}
