package migrate

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/project/buildfile"
	"github.com/kernport/kernport/internal/project/singlesource"
	"github.com/kernport/kernport/internal/report"
)

var (
	sourceExtensions = strings.Fields(".cu .cuh .hip .c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .h++ .inl .ipp .tpp .tcc .txx")
	scriptExtensions = strings.Fields(".sh .bash .bat .ps1 .py .yml .yaml .vcxproj .am .ac")
)

// extension looks through the .in of a template that the build fills in.
func extension(name string) string {
	return strings.ToLower(path.Ext(strings.TrimSuffix(name, ".in")))
}

// classify finds the sources and build files.
func (p *Plan) classify(files []*Change) {
	root, _ := filepath.Abs(p.Root) // the walk has done this
	undecided := map[string][]*Change{}
	var sources []*Change
	for _, c := range files {
		absolute := filepath.Join(root, filepath.FromSlash(c.OldPath))
		_, compiled := p.flags[c.OldPath]
		isOpenCL := dialect.OfPath(c.OldPath) == ast.OpenCL
		switch {
		case c.role == unreadable, !c.Mode.IsRegular(), p.isSupport(c.OldPath):
		case p.leavesOut(absolute):
		case buildfile.Kind(c.OldPath) != 0:
			c.role = buildFile
		case compiled, slices.Contains(sourceExtensions, extension(c.OldPath)), slices.Contains(p.options.Only, c.OldPath),
			isOpenCL && p.options.Translate.From == ast.OpenCL:
			c.role, sources = source, append(sources, c)
		case !isOpenCL && extension(c.OldPath) != ".clcpp":
			undecided[path.Base(c.OldPath)] = append(undecided[path.Base(c.OldPath)], c)
		}
	}
	p.inBuilds, p.inStrings = p.namedByBuilds(files), newNameSet()
	for done := 0; ; {
		for ; done < len(sources); done++ {
			from := sources[done].OldPath
			text := p.text(from)
			p.inStrings.addStrings(from, text)
			for _, name := range includedNames(text) {
				for _, c := range undecided[path.Base(name.path)] {
					if c.role == other && name.finds(c.OldPath, from) && isText(p.text(c.OldPath)) {
						c.role, sources = source, append(sources, c)
					}
				}
			}
		}
		for _, c := range files {
			if c.role == other && slices.Contains(undecided[path.Base(c.OldPath)], c) && p.isNamedSource(c.OldPath) {
				c.role, sources = source, append(sources, c)
			}
		}
		if done == len(sources) {
			return
		}
	}
}

// isNamedSource reports whether a file with an unusual extension is GPU code that the build compiles, or that a program opens.
func (p *Plan) isNamedSource(name string) bool {
	if slices.Contains(notSourceExtensions, extension(name)) {
		return false
	}
	return (p.inBuilds.has(name) || p.inStrings.has(name)) && isGPUSource(p.text(name))
}

// isSupport tells the headers that kernport writes for the target. Those for CUDA and HIP go to OpenCL like the user's own.
func (p *Plan) isSupport(name string) bool {
	if singlesource.IsGenerated(name) {
		return true
	} else if p.toOpenCL() {
		return support.IsForOpenCL(name)
	}
	return support.IsHeader(name)
}

func (p *Plan) leavesOut(absolute string) bool {
	return p.options.Exclude.Covers(absolute) || len(p.options.Include) > 0 && !p.options.Include.Covers(absolute)
}

// readSmall returns nil for a file that is larger or unreadable, which is reported where it matters.
func readSmall(path string, limit int64) []byte {
	if info, err := os.Stat(path); err != nil || info.Size() > limit {
		return nil
	}
	text, _ := os.ReadFile(path)
	return text
}

func isText(text []byte) bool { return text != nil && !isBinary(text) }

func isBinary(text []byte) bool { return bytes.IndexByte(charset.Text(text), 0) >= 0 }

type includedName struct {
	path   string
	quoted bool
}

// includedNames is much cheaper than lexing. To find a name too many, as in a comment, does no harm.
func includedNames(text []byte) (names []includedName) {
	for {
		before, after, found := bytes.Cut(text, []byte("include"))
		if !found {
			return names
		}
		text = bytes.TrimLeft(after, " \t")
		if bytes.HasSuffix(bytes.TrimRight(before, " \t"), []byte("#")) && len(text) > 0 && (text[0] == '"' || text[0] == '<') {
			if end := bytes.IndexAny(text[1:], "\">\n"); end > 0 {
				names = append(names, includedName{strings.ReplaceAll(string(text[1:1+end]), `\`, "/"), text[0] == '"'})
			}
		}
	}
}

// finds reports whether the name can mean a file, beside the one that includes it or under some -I.
func (n includedName) finds(file, from string) bool {
	if !n.quoted && !strings.ContainsAny(n.path, "./") {
		return false // <vector> and <version> are the standard's
	}
	return path.Join(path.Dir(from), n.path) == file || strings.HasSuffix("/"+file, path.Clean("/"+n.path))
}

var unitName = lazy.Regexp(`[\w.+-]+\.(?i:cu|hip)\b`)

// findStaleNames warns of scripts and excluded files that name a renamed source.
func (p *Plan) findStaleNames(files []*Change) {
	renamed := map[string]string{}
	for _, c := range files {
		if c.OldPath != "" && c.OldPath != c.NewPath {
			renamed[path.Base(c.OldPath)] = path.Base(c.NewPath)
		}
	}
	for _, c := range files {
		delete(renamed, path.Base(c.NewPath)) // the name may mean this one
	}
	for _, c := range files {
		isSource := slices.Contains(sourceExtensions, extension(c.OldPath))
		refers := isSource || buildfile.Kind(c.OldPath) != 0 || slices.Contains(scriptExtensions, extension(c.OldPath))
		if len(renamed) == 0 || c.role != other || !c.Mode.IsRegular() || !refers {
			continue
		}
		saved := readSmall(p.full(c.OldPath), largestMerged)
		text := charset.Text(saved)
		for _, at := range unitName().FindAllIndex(text, -1) {
			name, line := string(text[at[0]:at[1]]), text[bytes.LastIndexByte(text[:at[0]], '\n')+1:at[1]]
			isIncluded := includedNames(append(slices.Clip(line), '"')) != nil
			if renamed[name] != "" && (isIncluded || !isSource && !isProse(c.OldPath, text, at[0], at[1])) {
				c.Before, c.After = saved, saved
				c.Diagnostics = append(c.Diagnostics, aboutText(p.full(c.OldPath), text, report.Entry{
					Kind: report.StaleName, Severity: diag.Warning, Span: ast.Span{Start: ast.Pos(at[0]), End: ast.Pos(at[1])},
					Message: fmt.Sprintf("`%s` becomes `%s`, and this file is not translated", name, renamed[name]),
				}))
				break
			}
		}
	}
}

// docstring finds Python's strings in triple quotes. The group holds what comes before one that starts a module, a class or a function.
var docstring = lazy.Regexp(`(?s)(\A(?:\s|#[^\n]*\n)*r?|:[ \t\r]*\n\s*r?|)(?:""".*?"""|'''.*?''')`)

var (
	startsProse  = lazy.Regexp(`^\s*(#|print\(\s*f?["'][^"'{]*$)`)
	endsSentence = lazy.Regexp(`^\.["'\s]`)
)

// isProse reports whether a name in a script is in a comment, a message or a docstring.
func isProse(file string, text []byte, at, end int) bool {
	if startsProse().Match(text[bytes.LastIndexByte(text[:at], '\n')+1:at]) || endsSentence().Match(text[end:]) {
		return true
	}
	return extension(file) == ".py" && slices.ContainsFunc(docstring().FindAllSubmatchIndex(text, -1), func(m []int) bool {
		return m[0] <= at && at < m[1] && (m[0] == 0 || m[2] < m[3])
	})
}

// largestMerged is the size up to which a file that is only copied counts as text that can be merged.
const largestMerged = 256 << 10
