package buildfile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/lazy"
)

// isROCm is what the conditions that are written here test.
const isROCm = "torch.version.hip"

var (
	loadsSources = lazy.Regexp(`(?m)^[^#\n]*\bcpp_extension(\.load\(|\s+import\s+(\([^)]*|.*)\bload\b)`)
	hasExtension = lazy.Regexp(`(?m)^[^#\n]*\bCUDAExtension\b`)
	// lackedByROCm finds what is None there.
	lackedByROCm = lazy.Regexp(`\bCUDA_HOME$|\btorch\.version\.cuda\b`)
)

// BuildsTorchExtension reports whether a Python file has PyTorch compile GPU code from files.
func BuildsTorchExtension(text []byte) bool {
	return bytes.Contains(text, []byte("cpp_extension")) && (hasExtension().Match(text) || loadsSources().Match(text) && bytes.Contains(text, []byte(".cu")))
}

// A torchScript is such a file. PyTorch gives its flags for nvcc to hipcc, so those that differ become conditional.
type torchScript struct {
	*file
	route *route
	// variables holds those that say which vendor PyTorch is built for.
	variables map[string]verdict
	// isUsedOnROCm has an entry for each name that a script uses, if it knows ROCm.
	isUsedOnROCm map[string]bool
	// line is being visited. importedIn holds the functions that have imported torch before it, and nil for the module.
	line       *pythonLine
	importedIn map[*pythonLine]bool
	// firstImport is the module's first import of a part of torch.
	firstImport *pythonLine
	// done holds the nodes that have been dealt with.
	done map[*pythonNode]bool
	// knowsROCm is set if the script asks for it anywhere, or has been told to.
	knowsROCm bool
}

func (r *route) editTorchScript(f *file) {
	s := &torchScript{file: f, route: r, variables: map[string]verdict{}, importedIn: map[*pythonLine]bool{}, done: map[*pythonNode]bool{}}
	lines := parsePython(f)
	s.knowsROCm = mentions(lines, meansROCm)
	s.findUses(lines)
	for i, line := range lines {
		s.line = line
		if line.keyword() == "import" || line.keyword() == "from" {
			s.importedIn[line.function()] = s.importedIn[line.function()] || importsTorch(line)
			if s.firstImport == nil && line.block == nil && len(line.inner) > 1 && strings.HasPrefix(line.inner[1].text+".", "torch.") {
				s.firstImport = line
			}
		} else if s.isReachedOnROCm(line) {
			s.admitROCm(lines[i:])
			s.editAppends(lines[i:])
			s.visit(&line.pythonNode)
		}
		s.assign(line)
	}
}

func (s *torchScript) assign(line *pythonLine) {
	if nodes := line.inner; len(nodes) > 2 && nodes[1].text == "=" {
		s.variables[nodes[0].text] = s.onROCm(nodes[2:])
	}
}

// findUses finds the names that only the script's own branches for CUDA use.
func (s *torchScript) findUses(lines []*pythonLine) {
	isUsed := map[string]bool{}
	for _, line := range lines {
		if s.assign(line); s.knowsROCm && line.keyword() != "def" {
			isReached := s.isReachedOnROCm(line)
			line.walk(func(n *pythonNode) { isUsed[n.text] = isUsed[n.text] || isReached })
		}
	}
	s.isUsedOnROCm, s.variables = isUsed, map[string]verdict{}
}

// mentions reports whether some lines have a name that fits a pattern.
func mentions(lines []*pythonLine, pattern lazy.Pattern) (found bool) {
	for _, line := range lines {
		line.walk(func(n *pythonNode) {
			_, isString := n.content()
			found = found || !isString && pattern().MatchString(n.text)
		})
	}
	return found
}

func importsTorch(line *pythonLine) bool {
	return line.keyword() == "import" && slices.ContainsFunc(line.items(), func(item []*pythonNode) bool {
		name, _, _ := strings.Cut(item[len(item)-1].text, ".")
		return name == "torch" && indexOfToken(item, "as") < 0
	})
}

// needTorch imports it before the statement that is being visited, unless the script has.
func (s *torchScript) needTorch() {
	if s.importedIn[nil] || s.importedIn[s.line.function()] {
		return
	}
	// It goes before a whole statement of the function or the module, so that it runs on every path.
	at := cmp.Or(s.firstImport, s.line)
	for at.block != at.function() {
		at = at.block
	}
	for at.previous != nil && (slices.Contains([]string{"elif", "else", "except", "finally"}, at.keyword()) || at.previous.keyword() == "@") {
		at = at.previous
	}
	s.insert(s.lineStart(at.start), at.indent+"import torch\n")
	s.importedIn[at.function()] = true
}

// admitROCm widens a test of CUDA_HOME that decides whether the extension has GPU code: that of the first line, if it
// is a branch around CUDAExtension or sets a variable.
func (s *torchScript) admitROCm(lines []*pythonLine) {
	if s.knowsROCm || !mentions(lines[:1], lackedByROCm) {
		return
	}
	end := 1
	for end < len(lines) && len(lines[end].indent) > len(lines[0].indent) {
		end++
	}
	isSwitch := indexOfToken(lines[0].inner, "=") == 1 && indexOfToken(lines[0].inner, "is") > 0 && indexOfToken(lines[0].inner, "if") < 0
	if !isSwitch && (lines[0].condition() == nil || !mentions(lines[:end], hasExtension)) {
		return
	}
	lines[0].walk(func(n *pythonNode) {
		if !strings.HasSuffix(n.text, "CUDA_HOME") || !slices.Contains([]string{"", "=", "if", "elif", "and", "or"}, n.before().text) || n.parent.before().isOperand() {
			return
		}
		test := n.parent.inner[slices.Index(n.parent.inner, n):]
		if length := slices.IndexFunc(test, func(n *pythonNode) bool { return n.text == ":" || n.text == "and" || n.text == "or" }); length > 0 {
			test = test[:length]
		}
		if s.onROCm(test) == fails {
			s.needTorch()
			s.insert(n.start, "(")
			s.insert(spanOfNodes(test).end, " or "+isROCm+")")
			s.done[n] = true
		}
	})
}

func (s *torchScript) visit(n *pythonNode) {
	_, isString := n.content()
	switch {
	case s.done[n]:
	case isString:
		s.checkLoneFlag(n)
	case n.text == "(" && n.before().text == "print":
		return
	case !s.knowsROCm && lackedByROCm().MatchString(n.text):
		s.knowsROCm = true
		s.manual(n.span, "`%s` is None under PyTorch for ROCm; see that the script builds the extension without it", lackedByROCm().FindString(n.text))
		s.advise("use ROCM_HOME or torch.version.hip where that is None")
	case strings.HasSuffix(n.text, "load_inline"):
		s.manual(n.span, "the sources that `load_inline` is given are not ported, and PyTorch's hipify only renames")
	case n.text == "[" && !n.before().isOperand():
		s.editList(n)
	}
	for _, inner := range s.evaluatedOnROCm(n) {
		s.visit(inner)
	}
}

// A verdict is what a Python condition gives under PyTorch for ROCm.
type verdict int

const (
	fails verdict = iota - 1
	undecided
	holds
)

var (
	meansROCm = lazy.Regexp(`(?i)(^|[._])(hip|rocm)($|[._])`)
	meansCUDA = lazy.Regexp(`(^|\.)(version\.cuda|CUDA_HOME)$|(?i)^_?is_cuda(_build)?$`)
)

// onROCm evaluates a condition as far as it asks for the vendor. A variable counts by its value, or else by its name.
func (s *torchScript) onROCm(nodes []*pythonNode) verdict {
	if i := indexOfToken(nodes, "or"); i >= 0 {
		return max(s.onROCm(nodes[:i]), s.onROCm(nodes[i+1:]))
	} else if i := indexOfToken(nodes, "and"); i >= 0 {
		return min(s.onROCm(nodes[:i]), s.onROCm(nodes[i+1:]))
	} else if len(nodes) == 0 {
		return undecided
	}
	first, rest := nodes[0], ""
	for _, n := range nodes[1:] {
		rest += n.text + " "
	}
	switch {
	case first.text == "not":
		return -s.onROCm(nodes[1:])
	case rest == "is None " || rest == "== None ":
		return -s.onROCm(nodes[:1])
	case rest == "is not None " || rest == "!= None ":
		return s.onROCm(nodes[:1])
	case first.text == "bool" && rest == "( ":
		return s.onROCm(nodes[1].inner)
	case first.text == "getattr" && rest != "" && meansROCm().MatchString(secondString(s.file, nodes[1])):
		return holds
	case rest != "" && (rest != "( " || nodes[1].inner != nil):
		return undecided
	case first.text == "(":
		return s.onROCm(first.inner)
	case s.done[first] && meansCUDA().MatchString(first.text):
		return holds // admitROCm has widened this test
	case s.variables[first.text] != undecided:
		return s.variables[first.text]
	case meansROCm().MatchString(first.text):
		return holds
	case meansCUDA().MatchString(first.text):
		return fails
	}
	return undecided
}

func secondString(f *file, call *pythonNode) string {
	if items := call.items(); len(items) > 1 {
		content, _ := items[1][0].content()
		return f.at(content)
	}
	return ""
}

// condition returns that of an if or elif, or nil.
func (l *pythonLine) condition() []*pythonNode {
	if colon := indexOfToken(l.inner, ":"); colon > 0 && (l.keyword() == "if" || l.keyword() == "elif") {
		return l.inner[1:colon]
	}
	return nil
}

// isReachedOnROCm is false for a line after a branch that is taken there, or within one that is not, or in a function that only those call.
func (s *torchScript) isReachedOnROCm(line *pythonLine) bool {
	for l := line; l != nil; l = l.block {
		if isUsed, isCalled := s.isUsedOnROCm[l.inner[min(1, len(l.inner)-1)].text]; l.keyword() == "def" && isCalled && !isUsed {
			return false
		}
		if l != line && s.onROCm(l.condition()) == fails {
			return false
		}
		for branch := l; branch.previous != nil && slices.Contains([]string{"elif", "else"}, branch.keyword()); {
			if branch = branch.previous; s.onROCm(branch.condition()) == holds {
				return false
			}
		}
	}
	return true
}

// evaluatedOnROCm returns the nodes in some brackets or on a line, without the halves of `a if test else b` that are for CUDA.
func (s *torchScript) evaluatedOnROCm(n *pythonNode) (nodes []*pythonNode) {
	for _, item := range n.items() {
		test, otherwise := indexOfToken(item, "if"), indexOfToken(item, "else")
		if colon := indexOfToken(item, ":"); (test == 0 || item[0].text == "elif") && colon > 0 && s.onROCm(item[1:colon]) == fails {
			return item[:colon]
		}
		switch {
		case test <= 0 || otherwise < test:
		case s.onROCm(item[test+1:otherwise]) == holds:
			item = item[:otherwise]
		case s.onROCm(item[test+1:otherwise]) == fails:
			item = item[test:]
		}
		nodes = append(nodes, item...)
	}
	return nodes
}
