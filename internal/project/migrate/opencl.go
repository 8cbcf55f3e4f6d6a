package migrate

import (
	"path"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

func (p *Plan) toOpenCL() bool { return p.options.Translate.To == ast.OpenCL }

// setAsideEarlierSplits frees the names of what earlier runs in place made of the units that are back.
func (p *Plan) setAsideEarlierSplits(present map[string]*Change) {
	p.kernels = map[string]string{}
	for name, old := range p.options.made {
		switch earlier := present[name]; {
		case earlier == nil:
		case present[old] != nil && dialect.OfPath(old) != 0:
			earlier.NewPath, earlier.role = "", other
		case path.Ext(name) == ".cpp":
			p.renames[old] = name
		case path.Ext(name) == ".cl", path.Ext(name) == ".clcpp":
			p.kernels[old] = name
		}
	}
}

// followSplits notes the names that units have got, which only their translation tells.
func (p *Plan) followSplits(files []*Change) {
	for _, c := range files {
		if c.origin != "" {
			p.kernels[c.origin] = c.NewPath
		} else if c.OldPath != c.NewPath {
			p.renames[c.OldPath] = c.NewPath
		}
	}
	p.renameLinks(files, map[string]string{})
}
