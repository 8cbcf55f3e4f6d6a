package sema

import (
	"slices"
	"sort"

	"github.com/kernport/kernport/grammar/ast"
)

// A usingDirective is using namespace name, which holds in a scope from its place on.
type usingDirective struct {
	name  ast.Expr
	scope *Scope
}

// A place is an offset in one of the files.
type place struct {
	file *Info
	pos  ast.Pos
}

// openedNamespaces indexes the using directives of a file and its includes.
type openedNamespaces struct {
	// all holds each namespace that a directive names.
	all []*Scope
	// openers gives, for each of those, the namespaces that have such a directive. It has a key for each.
	openers map[scopeID][]*Scope
	// first gives the earliest directive in one scope for another.
	first map[[2]scopeID]place
	// unseen holds the paths of the namespaces that no file in view declares, such as std.
	unseen map[string]bool
}

func (in *Info) openedNamespaces() *openedNamespaces {
	if in.opened != nil {
		return in.opened
	}
	// Each directive's name is looked up with those before it.
	o := &openedNamespaces{}
	in.opened = o
	nesting, work := in.nesting, in.work
	in.nesting = 0
	for _, file := range append(slices.Clip(in.Includes), in) {
		for _, d := range file.directives {
			if o.first == nil {
				o.openers, o.first, o.unseen = map[scopeID][]*Scope{}, map[[2]scopeID]place{}, map[string]bool{}
			}
			if target, _ := in.under(file, nil).qualifier(d.name); target != nil {
				o.add(d.scope, target, place{file, d.name.Range().End})
			} else {
				o.unseen[Path(d.name)] = true
			}
		}
	}
	in.nesting, in.work = nesting, work
	return o
}

func (o *openedNamespaces) add(from, target *Scope, at place) {
	edge := [2]scopeID{from.id, target.id}
	if _, known := o.first[edge]; known {
		return
	}
	openers, known := o.openers[target.id]
	if !known {
		o.all = append(o.all, target)
	}
	if from.Kind == NamespaceScope {
		openers = append(openers, from)
	}
	o.first[edge], o.openers[target.id] = at, openers
}

// openedWith returns the namespaces that a directive names, and that hold some of the members of a name.
func (in *Info) openedWith(members []*Symbol, name string) (found []*Scope) {
	o := in.openedNamespaces()
	if len(o.all) < len(members) {
		for _, namespace := range o.all {
			if in.among(members, namespace, name) != nil {
				found = append(found, namespace)
			}
		}
		return found
	}
	for _, s := range members {
		if _, is := o.openers[s.Scope.id]; is && len(found) < crowd && !slices.ContainsFunc(found, s.Scope.Same) {
			found = append(found, s.Scope)
		}
	}
	return found
}

// isOpenedBetween reports whether a directive in some scope from inner out to outer opens a namespace.
func (in *Info) isOpenedBetween(inner, outer, namespace *Scope, at place) bool {
	for s := inner; ; s = s.next() {
		if steps := crowd; (s.Kind == NamespaceScope || s.id.only != nil) && in.opens(s, namespace, at, &steps) {
			return true
		}
		if s == outer {
			return false
		}
	}
}

// opens reports whether a scope has a directive for a namespace, or for one that opens it in turn.
func (in *Info) opens(from, namespace *Scope, at place, steps *int) bool {
	if d, ok := in.opened.first[[2]scopeID{from.id, namespace.id}]; ok && (d.file != at.file || d.pos <= at.pos || at.file.isInMacro(at.pos)) {
		return true
	}
	for _, opener := range in.opened.openers[namespace.id] {
		if *steps--; *steps < 0 {
			break
		}
		if !opener.Same(from) && in.opens(from, opener, at, steps) {
			return true
		}
	}
	return false
}

// inNamespace looks up a qualified name.
func (in *Info) inNamespace(namespace *Scope, name string) []*Symbol {
	all := in.everywhere(name)
	found := in.among(all, namespace, name)
	if found != nil {
		return found
	}
	for _, opened := range in.openedWith(all, name) {
		if steps := crowd; in.opens(namespace, opened, place{}, &steps) {
			found = joined(found, in.among(all, opened, name))
		}
	}
	return found
}

// isInMacro reports whether pos is in a #define, whose names are looked up wherever it is used.
func (in *Info) isInMacro(pos ast.Pos) bool {
	all := in.tree.Directives
	i := sort.Search(len(all), func(i int) bool { return all[i].End > pos })
	return i < len(all) && all[i].Contains(pos)
}
