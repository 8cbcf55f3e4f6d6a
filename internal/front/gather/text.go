package gather

import (
	"slices"
	"sort"
	"unicode/utf8"
	"unsafe"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/token"
)

// A File is one of the user's.
type File struct {
	Path   string
	Tokens *token.File
	// Shipped marks one of kernport's instead. Its text leads to the #include that brought it in.
	Shipped bool
}

// A Place is a byte of a File.
type Place struct {
	File   File
	Offset ast.Pos
}

// A Text is source that is made from files, or from another Text by edits.
type Text struct {
	Source string

	parent  *Text
	origins edit.Map
	runs    []run
}

// A run of a gathered text starts at a place, and lasts until the next.
type run struct {
	start ast.Pos
	from  Place
	// copied is clear for new text, all of which stands for that place.
	copied bool
	// idle is the outermost #if branch around it that the macros in force do not take.
	idle *Branch
	// unit is the index of the file that it was reached from.
	unit    int
	shipped bool
}

// A Branch is one of a conditional that the unit's macros do not take.
type Branch struct {
	Place
	// Optional is set if a -D flag could turn it on.
	Optional bool
}

// Edit returns the text with edits spliced in.
func (t *Text) Edit(edits []edit.Edit, lineEnd string) (*Text, error) {
	if len(edits) == 0 {
		return t, nil
	}
	source, origins, err := edit.Apply(t.Source, edits, lineEnd)
	parent := *t
	parent.Source = "" // only the way back is kept
	// Nothing else has the bytes, and a copy at each stage would double the memory of a large text.
	return &Text{Source: unsafe.String(unsafe.SliceData(source), len(source)), parent: &parent, origins: origins}, err
}

// forCompilers respells what OpenCL's compilers would misread in Shift-JIS or GBK, since they know only UTF-8.
func (t *Text) forCompilers() *Text {
	if utf8.ValidString(t.Source) {
		return t
	}
	var edits []edit.Edit
	for _, r := range token.Abridge(t.Source, token.Detail{}).SecondBytes() {
		edits = append(edits, edit.Edit{Span: r.Span, Pieces: []edit.Piece{edit.Text(r.Text)}})
	}
	respelled, _ := t.Edit(edits, "\n") // they do not overlap
	return respelled
}

func (t *Text) runAt(pos ast.Pos) (run, ast.Pos) {
	for ; t.parent != nil; t = t.parent {
		pos = t.origins.Source(int(pos))
	}
	return t.runs[max(sort.Search(len(t.runs), func(i int) bool { return t.runs[i].start > pos })-1, 0)], pos
}

// Main returns the path of the first file.
func (t *Text) Main() string {
	for t.parent != nil {
		t = t.parent
	}
	return t.runs[0].from.File.Path
}

// Paths returns those of the files that the text is made from.
func (t *Text) Paths() (paths []string) {
	for t.parent != nil {
		t = t.parent
	}
	for _, r := range t.runs {
		paths = append(paths, r.from.File.Path)
	}
	paths = slices.Compact(paths)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Origin returns the place that a byte came from.
func (t *Text) Origin(pos ast.Pos) Place {
	r, pos := t.runAt(pos)
	if r.copied {
		r.from.Offset = min(r.from.Offset+pos-r.start, ast.Pos(len(r.from.File.Tokens.Source)))
	}
	return r.from
}

// Idle returns the outermost branch around a byte that is not taken, or nil.
func (t *Text) Idle(pos ast.Pos) *Branch {
	r, _ := t.runAt(pos)
	return r.idle
}

// IsShipped reports whether a byte is from one of kernport's files.
func (t *Text) IsShipped(pos ast.Pos) bool {
	r, _ := t.runAt(pos)
	return r.shipped
}

// InFirstUnit reports whether a byte is from the first of the files that were gathered, or from its includes.
func (t *Text) InFirstUnit(pos ast.Pos) bool {
	r, _ := t.runAt(pos)
	return r.unit == 0
}
