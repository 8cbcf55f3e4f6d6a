package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var memberOrder = rule{
	Name: "member-order",
	Doc: "Puts the values in braces for one of the toolkit's structs in the order of the target's members. " +
		"A value for a member that the target lacks is an error.",
	Targets: pass.BothWays,
	Cues: pass.AllCodeIf(func(name string, to ast.Dialect) bool {
		// The device's properties have a rule of their own, and are in most programs.
		return names.StructOf(name, to) != nil && !slices.Contains(propertyTypes, name)
	}),
	Nodes: hooks{
		pass.On(func(p *state, node ast.Node) {
			if b, ok := node.(*ast.Binary); ok && b.Op == "=" && p.Info.TypeOf(b.X).Kind != sema.Opaque {
				if list, ok := b.Y.(*ast.InitList); ok {
					p.orderValues(p.toolkitPath(b.X), list.Elems)
				}
			}
			p.eachList(node, func(each initializer) bool { return each.of.IsDependent() }, func(list bracedList) {
				i := slices.IndexFunc(list.instances, func(each initializer) bool { return p.differingStruct(opaqueName(each.of)) != nil })
				if i < 0 {
					return
				}
				of, values := list.instances[i].of, list.instances[i].values
				if slices.ContainsFunc(list.instances, func(each initializer) bool { return !sema.Identical(each.of, of) }) && len(values) > 1 {
					p.Fail(report.DependentType, values[0], "`%s` has other members in %s, and these values are for other types too", of.Name(), p.To)
				} else if len(values) > 1 || p.toolkitPath(values[0]) != of.Name() {
					p.orderValues(of.Name(), values)
				}
			})
		}),
		pass.On(func(p *state, d *ast.Declarator) {
			if _, isBinding := d.Name.(*ast.Binding); isBinding {
				if s := p.differingStruct(p.toolkitPath(d.Init)); s != nil && s.IsReordered() {
					p.Fail(report.NoEquivalent, d.Name, "`%s` has its members in another order in %s", p.toolkitPath(d.Init), p.To)
					p.Advise(d.Name, "select the members by name")
				}
			}
		}),
	},
}

func (p *state) differingStruct(path string) *names.Struct {
	if path == "" || slices.Contains(propertyTypes, path) {
		return nil
	}
	return names.StructOf(path, p.To)
}

func opaqueName(t sema.Type) string {
	if t.Kind != sema.Opaque {
		return ""
	}
	return t.Name()
}

// toolkitPath names an object of the toolkit as the tables do: by its type, or as a member of one, as in "cudaResourceDesc.res".
func (p *state) toolkitPath(x ast.Expr) string {
	if member, ok := sema.Bare(x).(*ast.Member); ok && member.X != nil {
		if owner := p.ownerPath(member); owner != "" {
			return owner + "." + sema.LastName(member.Name)
		}
	}
	return opaqueName(p.Info.TypeOf(x))
}

func (p *state) ownerPath(member *ast.Member) string {
	if member.Arrow {
		return opaqueName(p.Info.Owner(member))
	}
	return p.toolkitPath(member.X)
}

func memberNamed(s *names.Struct, name string) (names.Member, bool) {
	if s != nil {
		if i := slices.IndexFunc(s.Members, func(m names.Member) bool { return m.Name == name }); i >= 0 {
			return s.Members[i], true
		}
	}
	return names.Member{}, false
}

func (p *state) isZeroValue(x ast.Expr) bool {
	if list, ok := x.(*ast.InitList); ok {
		return !slices.ContainsFunc(list.Elems, func(each ast.Expr) bool { return !p.isZeroValue(each) })
	}
	return slices.Contains([]string{"0", "NULL", "nullptr"}, p.Text(x))
}

// A memberValue is a value in braces, with the member that it is for.
type memberValue struct {
	names.Member
	value ast.Expr
	// designator is the member's name in the source, or nil.
	designator ast.Node
}

// orderValues mends the list for the struct at a path, and those inside it.
func (p *state) orderValues(path string, written []ast.Expr) {
	s := p.differingStruct(path)
	if len(written) == 0 || len(written) == 1 && p.Text(written[0]) == "0" {
		return
	}
	all := spans.Between(written[0].Range().Start, written[len(written)-1].Range().End)
	values, isPlain := p.matchMembers(path, s, written)
	if s == nil || isPlain && keepsPlaces(s, values) {
		return
	}
	effects := 0
	for _, v := range values {
		if meaning.HasEffects(v.value) {
			effects++
		}
	}
	hasDirective := slices.ContainsFunc(p.Tokens.Within(all), func(t token.Token) bool { return t.InDirective != p.InDirective(all.Start) })
	if !isPlain || effects > 1 || hasDirective {
		p.Fail(report.NoEquivalent, all, "`%s` has its members in another order in %s, and these values cannot be moved", path, p.To)
		p.Advise(all, "assign the members by name")
		return
	}
	for _, v := range values {
		if v.Counterpart == "" && !p.isZeroValue(v.value) {
			p.Fail(report.NoEquivalent, v.value, "`%s.%s` has no %s equivalent", path, v.Name, p.To)
			return
		}
	}
	p.writeValues(written, p.arrange(s, values))
}

// matchMembers pairs values with members, and mends the lists among them. They are not plain if some member cannot be told.
func (p *state) matchMembers(path string, s *names.Struct, written []ast.Expr) (values []memberValue, isPlain bool) {
	var members []names.Member
	if s != nil {
		// Two names for one counterpart share a union, and take one value.
		members = slices.CompactFunc(slices.Clone(s.Members), func(a, b names.Member) bool { return a.Counterpart != "" && a.Counterpart == b.Counterpart })
	}
	isPlain = !p.IsVariadic(written)
	for i, x := range written {
		v, isKnown := memberValue{value: x}, false
		if d, ok := x.(*ast.Designated); ok {
			if member, ok := d.Target.(*ast.Member); ok && member.X == nil {
				v.Member, isKnown = memberNamed(s, sema.LastName(member.Name))
				v.Name, v.value, v.designator = sema.LastName(member.Name), d.Value, member.Name
			}
		} else if i < len(members) {
			// An array or a macro may take several values.
			_, isBraced := x.(*ast.InitList)
			v.Member = members[i]
			isKnown = (isBraced || !isArrayMember(v.Name)) && (!p.IsMacro(x) || !p.expandsToList(x.Range()))
		}
		if inner, ok := v.value.(*ast.InitList); ok && inner.Type == nil && v.Name != "" {
			p.orderValues(path+"."+v.Name, inner.Elems)
		}
		values = append(values, v)
		isPlain = isPlain && isKnown && (v.designator == nil) == (values[0].designator == nil)
	}
	return values, isPlain || s != nil && !s.IsReordered() && values[0].designator == nil
}

func isArrayMember(name string) bool { return name == "addressMode" || name == "borderColor" }

func keepsPlaces(s *names.Struct, values []memberValue) bool {
	last := -1
	for i, v := range values {
		place := slices.Index(s.Order, v.Counterpart)
		if v.Name != "" && (v.designator == nil && place != i || v.designator != nil && (place <= last || v.Name != v.Counterpart)) {
			return false
		}
		last = place
	}
	return true
}

// arrange returns the pieces of each value in the target's order. Members in between get {}.
func (p *state) arrange(s *names.Struct, values []memberValue) (arranged [][]any) {
	count := 0
	for _, name := range s.Order {
		var pieces []any
		for _, v := range values {
			if v.Counterpart == name {
				pieces = p.withComment(v)
			}
		}
		if lanes := dim3Of(name, values); lanes != nil {
			pieces = lanes
		}
		switch isDesignated := values[0].designator != nil; {
		case pieces != nil && isDesignated:
			arranged = append(arranged, []any{"." + name + " = ", pieces})
		case pieces != nil:
			arranged = append(arranged, pieces)
		case !isDesignated:
			arranged = append(arranged, []any{"{}"})
		}
		if pieces != nil {
			count = len(arranged)
		}
	}
	return arranged[:count]
}

// withComment returns a value with the comment that is beside it, before or after its comma.
func (p *state) withComment(v memberValue) []any {
	span := v.value.Range()
	i := p.Tokens.Index(span.End)
	before := spans.Between(p.Tokens.At(p.Tokens.Index(span.Start)-1).End, span.Start)
	comments := p.Tokens.CommentsWithin(spans.Between(span.End, p.Tokens.At(i).Start))
	if after := spans.Between(p.Tokens.At(i).End, p.AfterComment(p.Tokens.At(i).End)); p.Kind(i) == token.Comma && strings.HasPrefix(strings.TrimSpace(p.Text(after)), "//") {
		comments = slices.Concat(comments, p.Tokens.CommentsWithin(after))
	}
	var pieces []any
	for _, comment := range p.Tokens.CommentsWithin(before) {
		if strings.HasPrefix(p.Text(comment), "/*") || p.LineStart(comment.Start) > before.Start {
			pieces = append(pieces, blockComment(p.Text(comment))+" ")
		}
	}
	pieces = append(pieces, v.value)
	for _, comment := range comments {
		pieces = append(pieces, " "+blockComment(p.Text(comment)))
	}
	return pieces
}

func blockComment(text string) string {
	if body, isLine := strings.CutPrefix(text, "//"); isLine {
		return "/*" + strings.ReplaceAll(strings.TrimRight(body, "\r"), "*/", "* /") + " */"
	}
	return text
}

// dim3Of gathers the values for the likes of gridDimX, gridDimY and gridDimZ, or returns nil.
func dim3Of(name string, values []memberValue) []any {
	pieces, found := []any{"dim3(", "0", ", ", "0", ", ", "0", ")"}, false
	for _, v := range values {
		if axis, ok := strings.CutPrefix(v.Counterpart, name+"."); ok && slices.Contains([]string{"x", "y", "z"}, axis) {
			pieces[1+2*strings.Index("xyz", axis)], found = v.value, true
		}
	}
	if !found {
		return nil
	}
	return pieces
}

// writeValues writes a list on one line, or a value to a line, as it was.
func (p *state) writeValues(written []ast.Expr, arranged [][]any) {
	first, last := p.Tokens.Index(written[0].Range().Start), p.Tokens.Index(written[len(written)-1].Range().End)
	all := spans.Between(p.Tokens.At(first).Start, p.Tokens.At(last-1).End)
	if p.Kind(last) == token.Comma {
		last++
	}
	// The comments beside the outermost values move too.
	for _, comment := range p.Tokens.CommentsWithin(spans.Between(p.Tokens.At(first-1).End, p.Tokens.At(last).Start)) {
		if comment.Start >= all.End && strings.HasPrefix(p.Text(comment), "//") && p.LineStart(comment.Start) < all.End || comment.Start >= all.End && p.Kind(last-1) != token.Comma {
			all.End = comment.End
		} else if comment.End <= all.Start && (strings.HasPrefix(p.Text(comment), "/*") || p.LineStart(comment.Start) > p.Tokens.At(first-1).End) {
			all.Start = min(all.Start, comment.Start)
		}
	}
	separator := ", "
	if len(written) > 1 && p.LineStart(written[1].Range().Start) > written[0].Range().Start && !p.InDirective(all.Start) {
		separator = ",\n" + p.IndentAt(written[1].Range().Start)
	}
	var pieces []any
	for i, value := range arranged {
		if i > 0 {
			pieces = append(pieces, separator)
		}
		pieces = append(pieces, value)
	}
	p.Replace(all, pieces...)
}
