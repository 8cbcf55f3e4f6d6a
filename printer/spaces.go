package printer

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

// A role is what a type is the type of.
type role uint8

const (
	variable role = iota
	parameter
	operand // of a cast or template, or what a typedef names
	quoted  // printed by itself
)

// A placement is a declarator's address spaces, sorted by what they apply to.
type placement struct {
	specs []ast.Spec
	steps []ast.Derivation
	// pointer is the index of the step that makes the declared thing a pointer, or -1.
	pointer int
	// direct is set if the specifiers give the type of the declared thing or of its elements.
	direct bool
}

func newPlacement(specs []ast.Spec, steps []ast.Derivation, r role) placement {
	at := placement{specs: slices.Clone(specs), steps: slices.Clone(steps), pointer: -1, direct: true}
	for i, step := range steps {
		switch step.(type) {
		case *ast.Pointer:
			at.pointer = i
		case *ast.Array:
			// An array parameter is a pointer to its elements.
			if r != parameter {
				continue
			}
		case *ast.Signature:
		default:
			continue
		}
		at.direct = false
		break
	}
	return at
}

func namedSpace(spec ast.Spec) (*ast.SpaceSpec, bool) {
	s, ok := spec.(*ast.SpaceSpec)
	return s, ok && s.Space != ast.SpaceNumbered
}

func hasMeaning(spec ast.Spec) bool {
	_, space := namedSpace(spec)
	_, execution := spec.(*ast.ExecutionSpec)
	return space || execution
}

func pointerHasMeaning(step ast.Derivation) bool {
	pointer, ok := step.(*ast.Pointer)
	return ok && slices.ContainsFunc(pointer.Specs, hasMeaning)
}

func hasKeyword(specs []ast.Spec, word string) bool {
	return slices.ContainsFunc(specs, func(spec ast.Spec) bool {
		keyword, ok := spec.(*ast.Keyword)
		return ok && keyword.Text == word
	})
}

// onVariable reports whether a space among specifiers is meant as CUDA means it.
func (p *printer) onVariable(s *ast.SpaceSpec) bool {
	if s.Text == "" {
		return p.from == ast.CUDA || p.from == ast.HIP
	}
	return strings.HasSuffix(s.Text, "__") || strings.HasSuffix(s.Text, ")")
}

// placed returns specifiers and steps with each space and execution space made a
// keyword, in the place where the dialect wants it.
func (p *printer) placed(specs []ast.Spec, steps []ast.Derivation, r role) ([]ast.Spec, []ast.Derivation) {
	if p.format != nil || !slices.ContainsFunc(specs, hasMeaning) && !slices.ContainsFunc(steps, pointerHasMeaning) {
		return specs, steps
	}
	specs = slices.Clone(specs)
	for i, spec := range specs {
		if keywordOf(spec) != "" && p.keepsSpelling(spec.Range()) {
			specs[i] = &ast.Keyword{Span: spec.Range(), Text: p.source[spec.Range().Start:spec.Range().End]}
		}
	}
	if hasKeyword(specs, "typedef") {
		r = operand
	}
	at := newPlacement(specs, steps, r)
	base := p.oneSpace(specs)
	var own *ast.SpaceSpec
	if at.pointer >= 0 {
		own = p.oneSpace(steps[at.pointer].(*ast.Pointer).Specs)
	}
	if base != nil && (at.direct || p.onVariable(base)) {
		if own != nil && own.Space != base.Space {
			p.fail("a variable cannot be in both %s and %s memory", base.Space, own.Space)
		}
		own, base = base, nil
	}
	p.checkOwn(own, specs, r)
	ownWord := p.spellSpace(own)
	baseWord := p.spellPointee(base, specs)
	for i, step := range steps {
		if pointer, ok := step.(*ast.Pointer); ok {
			copied, word := *pointer, p.spellPointee(p.oneSpace(pointer.Specs), pointer.Specs)
			if i == at.pointer {
				if word = ""; p.to == ast.OpenCL {
					word, ownWord = ownWord, ""
				}
			}
			copied.Specs, at.steps[i] = withSpace(pointer.Specs, word), &copied
		}
	}
	return p.withExecutions(withSpace(at.specs, strings.TrimSpace(ownWord+" "+baseWord))), at.steps
}

// oneSpace returns the space that specifiers name, if any. CUDA lets __device__ go with another.
func (p *printer) oneSpace(specs []ast.Spec) (found *ast.SpaceSpec) {
	for _, spec := range specs {
		switch s, ok := namedSpace(spec); {
		case !ok:
		case found == nil, found.Space == ast.SpaceGlobal && p.onVariable(found):
			found = s
		case s.Space != found.Space && (s.Space != ast.SpaceGlobal || !p.onVariable(s)):
			p.fail("nothing can be in both %s and %s memory", found.Space, s.Space)
		}
	}
	return found
}

// checkOwn refuses a space for the declared thing itself where the dialect has no such thing.
func (p *printer) checkOwn(own *ast.SpaceSpec, specs []ast.Spec, r role) {
	switch {
	case own == nil || own.Space == ast.SpacePrivate:
	case own.Space == ast.SpaceGeneric && r <= parameter:
		p.fail("only what a pointer points to can be in generic memory")
	case r == parameter:
		p.fail("a parameter cannot itself be in %s memory", own.Space)
	case r == operand && p.to != ast.OpenCL && own.Space != ast.SpaceGeneric:
		p.fail("%s has no type in %s memory: its spaces belong to variables", p.to, own.Space)
	case p.to == ast.OpenCL && own.Space == ast.SpaceShared && hasKeyword(specs, "extern"):
		p.fail("OpenCL has no extern shared memory: it takes a __local pointer parameter")
	}
}

func (p *printer) spellSpace(s *ast.SpaceSpec) string {
	if s == nil {
		return ""
	}
	word := dialect.SpellSpace(s.Space, p.to)
	switch {
	case s.Space == ast.SpaceNone || s.Space > ast.SpaceNumbered:
		p.fail("there is no address space %s", s.Space)
	case p.to != ast.OpenCL:
	case s.Space == ast.SpaceManaged:
		p.fail("OpenCL has no spelling for managed memory")
	case s.Space == ast.SpaceGeneric && p.std == dialect.CL12:
		p.fail("OpenCL C 1.2 has no generic address space")
	case !p.onVariable(s) && dialect.Space(s.Text, ast.OpenCL) == s.Space:
		return s.Text
	}
	return word
}

// spellPointee spells the space of what a pointer points to. CUDA's and HIP's pointers
// point anywhere, so all that remains there is that constant memory is read-only.
func (p *printer) spellPointee(s *ast.SpaceSpec, beside []ast.Spec) string {
	word := p.spellSpace(s)
	switch {
	case p.to == ast.OpenCL:
		return word
	case s != nil && s.Space == ast.SpaceConstant && !hasKeyword(beside, "const"):
		return "const"
	}
	return ""
}

// withSpace puts a word in place of the spaces among specifiers, or else after their storage class.
func withSpace(specs []ast.Spec, word string) []ast.Spec {
	isSpace := func(spec ast.Spec) bool {
		_, ok := namedSpace(spec)
		return ok
	}
	i := slices.IndexFunc(specs, isSpace)
	keyword := &ast.Keyword{Text: word}
	if i >= 0 {
		keyword.Span = specs[i].Range()
	} else if i = 0; len(specs) > 0 && (hasKeyword(specs[:1], "static") || hasKeyword(specs[:1], "extern")) {
		i = 1
	}
	if specs = slices.DeleteFunc(slices.Clone(specs), isSpace); word == "" {
		return specs
	}
	return slices.Insert(specs, i, ast.Spec(keyword))
}

func (p *printer) withExecutions(specs []ast.Spec) []ast.Spec {
	var all ast.Execution
	kept := specs[:0]
	for _, spec := range specs {
		if e, ok := spec.(*ast.ExecutionSpec); ok {
			word := dialect.SpellExecution(e.Execution, p.to)
			if e.Execution == 0 || e.Execution >= 2*ast.Kernel {
				p.fail("there is no execution space %d", e.Execution)
			}
			if all |= e.Execution; word == "" {
				continue
			}
			if e.Text == "kernel" && word == "__kernel" {
				word = e.Text
			}
			spec = &ast.Keyword{Span: e.Span, Text: word}
		}
		kept = append(kept, spec)
	}
	if all == ast.OnHost && p.to == ast.OpenCL {
		p.fail("OpenCL C has no host functions")
	}
	if all > ast.Kernel {
		p.fail("a kernel cannot also be a host or device function")
	}
	return kept
}

// placedAll is placed for declarators that share their specifiers.
func (p *printer) placedAll(specs []ast.Spec, declarators []*ast.Declarator) ([]ast.Spec, []*ast.Declarator) {
	if p.format != nil {
		return specs, declarators
	}
	shared, all, agree := p.placeEach(specs, declarators)
	if !agree {
		p.fail("%s cannot declare variables of different address spaces together here", p.to)
	}
	return shared, all
}

func (p *printer) placeEach(specs []ast.Spec, declarators []*ast.Declarator) (shared []ast.Spec, all []*ast.Declarator, agree bool) {
	if len(declarators) == 0 {
		shared, _ = p.placed(specs, nil, variable)
	}
	agree = true
	for i, d := range declarators {
		if !present(p, d) {
			return specs, declarators, true
		}
		copied := *d
		own, steps := p.placed(specs, d.Derived, variable)
		if copied.Derived, all = steps, append(all, &copied); i == 0 {
			shared = own
		}
		agree = agree && slices.EqualFunc(own, shared, sameSpec)
	}
	return shared, all, agree
}

func sameSpec(a, b ast.Spec) bool {
	x, isKeyword := a.(*ast.Keyword)
	y, bothAre := b.(*ast.Keyword)
	return a == b || isKeyword && bothAre && x.Text == y.Text
}

// splitBySpace gives each variable its own declaration where the dialect needs that:
// in __local float a, *p, only a is __shared__.
func (p *printer) splitBySpace(list []ast.Stmt) []ast.Stmt {
	split := make([]ast.Stmt, 0, len(list))
	for _, s := range list {
		if d, ok := s.(*ast.Declaration); ok && len(d.Declarators) > 1 && !definesType(d.Specs) {
			if _, _, agree := p.placeEach(d.Specs, d.Declarators); !agree {
				for i := range d.Declarators {
					split = append(split, &ast.Declaration{Specs: d.Specs, Declarators: d.Declarators[i : i+1]})
				}
				continue
			}
		}
		split = append(split, s)
	}
	return split
}

func definesType(specs []ast.Spec) bool {
	return slices.ContainsFunc(specs, func(spec ast.Spec) bool {
		record, isRecord := spec.(*ast.Record)
		enum, isEnum := spec.(*ast.Enum)
		return isRecord && record.Body != nil || isEnum && (enum.Defined || len(enum.Enumerators) > 0)
	})
}

// spaceSpec writes a space that placed has left alone.
func (p *printer) spaceSpec(s *ast.SpaceSpec, leading bool) {
	switch {
	case p.format != nil:
		p.respelled(s.Span, keywordOf(s), leading)
	case s.Space == ast.SpaceNumbered && s.Number >= 0:
		p.replace(s.Span, dialect.SpellNumbered(s.Number))
	case s.Space == ast.SpaceNumbered:
		p.fail("there is no address space %d", s.Number)
	case p.onVariable(s) == (p.to != ast.OpenCL) && s.Text != "":
		p.replace(s.Span, s.Text)
	default:
		p.fail("%s cannot name %s memory outside a declaration's specifiers and pointers", p.to, s.Space)
	}
}

// executionSpec writes an execution space that follows a declarator.
func (p *printer) executionSpec(e *ast.ExecutionSpec, leading bool) {
	switch {
	case p.format != nil:
		p.respelled(e.Span, keywordOf(e), leading)
	case p.to != ast.OpenCL || e.Execution == ast.OnDevice:
		p.respell(e.Span, dialect.SpellExecution(e.Execution, p.to))
	default:
		p.fail("OpenCL marks a kernel only among its specifiers, and has no host functions")
	}
}
