package stage

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kernport/kernport/compile/internal/store"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/token"
)

// forCompilers returns a file as a compiler for UTF-8 must get it, with the same lines.
func forCompilers(saved []byte) []byte {
	text := charset.Text(saved)
	if utf8.Valid(text) {
		return text
	}
	var edits []edit.Edit
	for _, r := range token.Lex(string(text)).SecondBytes() {
		edits = append(edits, edit.Replace(r.Span, r.Text))
	}
	text, _, _ = edit.Apply(string(text), edits, "\n") // no two characters overlap
	return text
}

// Recoded returns a source that needs no translation: the user's own file, or a copy with its headers
// and kernels if a compiler would misread one of them.
func (s *Source) Recoded(scratch string) (*Unit, error) {
	u, files, differs := &Unit{Path: absolute(s.Name)}, map[string][]byte{}, false
	for _, name := range append(slices.Clone(s.names), strings.TrimSuffix(s.Name, filepath.Ext(s.Name))+".clcpp") {
		if saved, err := os.ReadFile(name); err == nil {
			files[rooted(name)] = forCompilers(saved)
			differs = differs || !bytes.Equal(saved, files[rooted(name)])
			u.QuoteDirs = append(u.QuoteDirs, filepath.Dir(absolute(name)))
		}
	}
	if !differs {
		return &Unit{Path: u.Path}, nil
	}
	root, err := store.Put("sources", files, scratch)
	u.Path, u.QuoteDirs = filepath.Join(root, rooted(s.Name)), slices.Compact(u.QuoteDirs)
	return u, err
}
