package toopencl

import (
	"fmt"
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/sema"
)

func (p *state) isCloned(f *sema.Function) bool { return len(p.cl.spaces.Versions[f]) > 1 }

// eachVersion runs act once for each clone of the function around a place. The edits that it makes apply to that clone alone.
func (p *state) eachVersion(at ast.Node, act func()) {
	f := p.Info.FunctionAt(at.Range().Start)
	for f != nil && f.Definition == nil {
		f = f.Outer
	}
	versions := p.cl.spaces.Versions[f]
	if versions == nil {
		act()
		return
	}
	var unclaimed []ast.Pos
	if len(versions) > 1 {
		for _, t := range p.Tokens.Within(at.Range()) {
			if !p.Claimed[t.Start] {
				unclaimed = append(unclaimed, t.Start)
			}
		}
	}
	for _, p.cl.version = range versions {
		for _, pos := range unclaimed {
			delete(p.Claimed, pos)
		}
		made := len(p.Edits)
		if act(); len(versions) > 1 {
			p.cl.clones[p.cl.version] = append(p.cl.clones[p.cl.version], p.Edits[made:]...)
			p.Edits = p.Edits[:made]
		}
	}
	p.cl.version = p.cl.spaces.Shared
}

func (p *state) writeClones(text ast.Node, f *sema.Function, editsOf func(*sema.Version) []edit.Edit, name ast.Node, separator string) {
	var pieces []any
	for i, v := range p.cl.spaces.Versions[f] {
		if i > 0 {
			pieces = append(pieces, separator)
		}
		pieces = append(pieces, edit.Piece{Source: text.Range(), With: append(editsOf(v), p.EditOf(name.Range(), p.cloneName(v)))})
	}
	p.Replace(text, pieces...)
}

// cloneName names a clone after the spaces of the parameters in which the clones differ.
func (p *state) cloneName(v *sema.Version) string {
	versions := p.cl.spaces.Versions[v.Function]
	suffix := func(of *sema.Version) (text string) {
		for _, param := range v.Function.Definition.Declarator.Signature().Params {
			depth := sema.Depth(param.Declarator.Derived, true)
			levels := of.Levels(param.Declarator, depth)
			if slices.ContainsFunc(versions, func(other *sema.Version) bool { return !slices.Equal(other.Levels(param.Declarator, depth), levels) }) {
				for _, space := range levels {
					text += "_" + spaceNames[space]
				}
			}
		}
		return text
	}
	name, own := v.Function.Symbol.Name, suffix(v)
	if v == versions[0] && p.hasUnseenCallers(v.Function.Symbol) {
		// Callers that are not in view use the plain name.
		return p.openCLSpelling(name)
	}
	if index := slices.Index(versions, v); own == "" || slices.ContainsFunc(versions[:index], func(other *sema.Version) bool { return suffix(other) == own }) {
		own += fmt.Sprintf("_%d", index+1)
	}
	return p.unusedName(name + own)
}

func (p *state) unusedName(name string) string {
	for p.AnyFileMentions(name) {
		name += "_"
	}
	return name
}
