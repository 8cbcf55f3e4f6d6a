package pass

import (
	"path"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
)

// SupportFiles returns the support headers that the output includes, by path from the output's root.
func (p *Pass) SupportFiles() map[string]string {
	if p.Support == nil {
		return nil
	}
	files := map[string]string{}
	for _, header := range support.Closure(p.Support) {
		files[path.Join(support.Folder, header)] = support.Text(header)
	}
	return files
}

// SourceHeader looks up an include's path among the headers of the source's toolkit.
func (p *Pass) SourceHeader(path string) (names.Header, bool) {
	if p.To == ast.HIP {
		return names.HeaderFromCUDA(path)
	}
	return names.HeaderFromHIP(path)
}

// HeaderPath returns a header's path in the target, or "".
func (p *Pass) HeaderPath(h names.Header) string {
	if p.To == ast.HIP {
		return h.HIP
	}
	return h.CUDA
}

// RuntimeHeader returns the path of the target's runtime header.
func (p *Pass) RuntimeHeader() string { return p.HeaderPath(names.LibraryHeader("runtime")) }

// ToolkitIncludes lists the source dialect's headers that the file and its includes name.
func (p *Pass) ToolkitIncludes() []names.Header {
	if p.toolkit == nil {
		p.toolkit = []names.Header{}
		for _, file := range p.IncludedFiles() {
			for _, d := range file.Directives {
				if include, ok := file.Include(d); ok {
					if h, known := p.SourceHeader(include.Path); known {
						p.toolkit = append(p.toolkit, h)
					}
				}
			}
		}
	}
	return p.toolkit
}

// A Need is a header that some place in the output depends on.
type Need struct {
	ast.Span
	Header string
	// Toolkit is set for a vendor's header, and clear for a support header.
	Toolkit bool
}

// Need asks for a support header, for the sake of a place.
func (p *Pass) Need(header string, at ast.Node) {
	if p.MayEdit(at.Range().Start) {
		p.Needs = append(p.Needs, Need{Span: at.Range(), Header: header})
	}
}

// NeedToolkit asks for one of the target's own headers, for the sake of a place.
func (p *Pass) NeedToolkit(header string, at ast.Node) {
	if header != "" && p.MayEdit(at.Range().Start) {
		p.Needs = append(p.Needs, Need{at.Range(), header, true})
	}
}
