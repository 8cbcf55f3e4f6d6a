package sema

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/kernport/kernport/grammar/ast"
)

// largestSearched is the size past which a file is a library in one header, whose instantiations are nearly all out of view.
const largestSearched = 1 << 20

// Instances returns a Typer for each instantiation of the template around a place, or the file's own if there is
// no template. If some may be out of view, as in a header, one of the Typers leaves their types dependent.
func (in *Info) Instances(pos ast.Pos) []*Typer {
	template := in.templateAt(pos)
	switch {
	case template == nil:
		return []*Typer{in.Typer}
	case len(in.tree.Source) > largestSearched:
		return []*Typer{in.Typer}
	case in.Whole != nil && in.Whole() != nil:
		in.Whole().IsIncluded = in.IsIncluded
		return in.Whole().Instances(pos)
	case in.instances == nil:
		in.findInstances()
	}
	return in.instances[template]
}

// TypesOf returns an expression's type or, if that is dependent, its type in each of the Instances.
func (in *Info) TypesOf(x ast.Expr) []Type {
	return in.EachType(x.Range().Start, func(t *Typer) Type { return t.TypeOf(x) })
}

// EachType is TypesOf for any question about a place.
func (in *Info) EachType(pos ast.Pos, ask func(*Typer) Type) (types []Type) {
	if written := ask(in.Typer); !written.IsDependent() {
		return []Type{written}
	}
	for _, t := range in.Instances(pos) {
		types = append(types, ask(t))
	}
	return types
}

func (in *Info) templateAt(pos ast.Pos) *Scope {
	s := in.regionAt(pos)
	for s != nil && s.Kind != TemplateScope {
		s = s.around
	}
	return s
}

// An instantiator follows the uses of a file's templates, from the code outside templates inwards.
type instantiator struct {
	*Info
	// templates holds the file's own by name, and outOfLine the members that are defined outside each class template.
	templates map[string][]*Symbol
	outOfLine map[scopeID][]*Symbol
	// mentions holds the calls and names of templates, by the template that they stand in.
	mentions map[*Scope][]ast.Node
	pending  []instance
	// unseen holds the names that are used in a way that cannot be followed.
	unseen map[string]bool
	// deadline is the count of work at which the search ends.
	deadline int
}

type instance struct {
	template *Scope
	*Typer
}

// maxInstancesOfTemplate bounds recursive templates. Those beyond it count as out of view.
const maxInstancesOfTemplate = crowd

func (in *Info) findInstances() {
	in.instances = map[*Scope][]*Typer{}
	f := &instantiator{Info: in, templates: map[string][]*Symbol{}, outOfLine: map[scopeID][]*Symbol{}, mentions: map[*Scope][]ast.Node{}, unseen: map[string]bool{}}
	for _, s := range in.Members {
		if s.ownHead() != nil {
			f.templates[s.Name] = append(f.templates[s.Name], s)
		} else if s.head() != nil {
			f.outOfLine[s.Scope.id] = append(f.outOfLine[s.Scope.id], s)
		}
	}
	f.findMentions()
	// Metaprograms and large libraries multiply instances.
	const mostWork = 20_000
	f.deadline = in.allWork + mostWork
	isUnit := in.isStandalone() || slices.Contains([]string{".cpp", ".cc", ".cxx"}, path.Ext(in.tree.Name))
	isUnit = isUnit && (in.IsIncluded == nil || !in.IsIncluded())
	for _, s := range in.Members {
		// Operators and constructors are called without their names.
		if s.ownHead() != nil && (!isUnit || len(in.everywhere(s.Name)) > len(in.Named(s.Name)) || strings.HasPrefix(s.Name, "operator") || s.isConstructor()) {
			f.addUnseen(s.Name)
		}
	}
	f.pending = append(f.pending, instance{nil, in.Typer})
	f.follow()
	// Callers mostly come later, so they go first.
	for _, s := range slices.Backward(in.regions) {
		if s.Kind == TemplateScope && in.instances[s] == nil {
			f.add(s, nil)
			f.follow()
		}
	}
	if in.allWork > f.deadline {
		for template := range in.instances {
			f.add(template, nil)
		}
	}
}

func (f *instantiator) findMentions() {
	handled := map[ast.Node]bool{}
	note := func(n ast.Node, name string) {
		if f.templates[name] == nil {
			return
		}
		if pos := n.Range().Start; f.isInMacro(pos) {
			f.addUnseen(name)
		} else {
			f.mentions[f.templateAt(pos)] = append(f.mentions[f.templateAt(pos)], n)
		}
	}
	// covered marks the parts of a name that need no look of their own.
	var covered func(name ast.Expr)
	covered = func(name ast.Expr) {
		switch n := name.(type) {
		case *ast.Qualified:
			covered(n.Name)
		case *ast.Member:
			covered(n.Name)
		case *ast.Instance:
			covered(n.Name)
		}
		if f.templates[selectedName(name)] != nil {
			handled[name] = true
		}
	}
	unread := func(text string) {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			f.addUnseen(word)
		}
	}
	ast.Walk(f.tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Call:
			note(n, selectedName(Called(n)))
			covered(Called(n))
		case *ast.Template:
			if d, ok := n.Decl.(*ast.Declaration); ok && n.Instantiation && len(d.Declarators) == 1 {
				note(d, LastName(d.Declarators[0].Name))
			}
		case *ast.Declarator:
			covered(n.Name)
			if qualifier := qualifierOf(n.Name); qualifier != nil {
				covered(qualifier)
			}
		case *ast.Record:
			if _, hasArguments := templateArguments(n.Name); n.Body != nil || !hasArguments {
				covered(n.Name)
			}
		case *ast.Using:
			for _, name := range n.Names {
				covered(name)
			}
		case *ast.Ident, *ast.Qualified, *ast.Instance, *ast.Member:
			if name := n.(ast.Expr); !handled[n] {
				note(n, selectedName(name))
				covered(name)
			}
		case *ast.Opaque:
			unread(n.Text)
		case *ast.Tokens:
			unread(n.Text)
		}
		return true
	})
	for _, table := range f.Macros[min(len(f.Macros), 1):] {
		for _, def := range table.All {
			for _, word := range def.Body {
				f.addUnseen(def.File.Spelling(word))
			}
		}
	}
}

// selectedName is LastName, for members too.
func selectedName(name ast.Expr) string {
	if member, ok := name.(*ast.Member); ok {
		return LastName(member.Name)
	}
	return LastName(name)
}

// follow adds the instances that the pending ones use, and those that they use in turn.
func (f *instantiator) follow() {
	for len(f.pending) > 0 {
		next := f.pending[0]
		f.pending = f.pending[1:]
		for _, mention := range f.mentions[next.template] {
			if f.allWork > f.deadline {
				return
			}
			f.instantiate(next.Typer, mention)
		}
	}
}

func (f *instantiator) instantiate(t *Typer, mention ast.Node) {
	var site callSite
	switch n := mention.(type) {
	case *ast.Call:
		site = t.siteOf(n)
	case *ast.Declaration:
		site = callSite{name: n.Declarators[0].Name, args: t.Declared(n.Specs, n.Declarators[0].Derived).Args()}
	case ast.Expr:
		// A function that is only named may be called with anything.
		site = callSite{name: n, isOpen: true}
	}
	m := t.callable(site)
	switch {
	case m.symbols == nil && !m.isDependent && qualifierOf(site.name) != nil:
		// It is a library's.
	case m.symbols == nil || m.isUnsure:
		f.addUnseen(selectedName(site.name))
	case m.symbols[0].Kind == Tag || m.symbols[0].isConstructor():
		f.addClass(t, t.typeMeant(site.name, m))
	case slices.ContainsFunc(m.symbols[:min(len(m.symbols), crowd)], func(s *Symbol) bool { return s.Kind == Func }):
		chosen := t.choose(m, site)
		if chosen == nil {
			f.addUnseen(selectedName(site.name))
		}
		for _, c := range chosen {
			f.add(c.ownHead(), c.bindings)
		}
	default:
		for _, s := range m.symbols[:min(len(m.symbols), crowd)] {
			f.add(s.head(), t.explicitBindings(s, m.bindings, site.name))
		}
	}
}

func (f *instantiator) addClass(t *Typer, class Type) {
	switch {
	case class.Kind != Named || class.parts == nil:
	case class.parts.rivals != nil:
		f.addUnseen(class.name)
	case f.add(class.Symbol.head(), class.bindings()):
		for _, member := range f.outOfLine[class.Symbol.body.id] {
			f.add(member.head(), t.outOfLine(member, class.bindings()))
		}
	}
}

// addUnseen gives the templates of a name an instance whose arguments are not known.
func (f *instantiator) addUnseen(name string) {
	if f.templates[name] == nil || f.unseen[name] {
		return
	}
	f.unseen[name] = true
	for _, s := range f.templates[name] {
		if f.add(s.head(), nil); s.body != nil {
			for _, member := range f.outOfLine[s.body.id] {
				f.add(member.head(), nil)
			}
		}
	}
}

// add reports whether an instance is new.
func (f *instantiator) add(template *Scope, b *bindings) bool {
	if template == nil || template.ordered[0].Info != f.Info {
		return false
	}
	known := f.instances[template]
	if len(known) >= maxInstancesOfTemplate {
		b = nil
	}
	if slices.ContainsFunc(known, func(t *Typer) bool { return t.bindings.alike(b) }) {
		return false
	}
	t := f.under(f.Info, b)
	f.instances[template], f.pending = append(known, t), append(f.pending, instance{template, t})
	return true
}
