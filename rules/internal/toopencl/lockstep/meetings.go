package lockstep

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/lazy"
)

var meetingPTX = lazy.Regexp(`(\b|\\[nt])((shfl|vote|match|redux|mma|(ld|st|mov)matrix)\.(\w+\.)*sync|bar(rier)?\.(cta|warp|sync|arrive|red)|activemask\.b32)`)

// mayMeet reports whether a text has PTX that becomes a meeting.
func mayMeet(text string) bool {
	return (strings.Contains(text, ".sync") || strings.Contains(text, "bar") || strings.Contains(text, "activemask")) && meetingPTX().MatchString(text)
}

// A function is a definition, or a lambda that a variable holds.
type function struct {
	*sema.Function
	name   string
	params []*ast.Param
	body   *ast.Block
}

// A program is a unit's device code. Functions go by name, since overloads and templates are not resolved.
type program struct {
	*unit.Unit
	functions []*function
	named     map[string][]*function
	// meeting holds the functions and macros that come to a meeting.
	meeting map[string]bool
	roles   map[string]role
	// defined gives the function of each definition or lambda.
	defined map[*sema.Function]*function
	// standsFor gives the functions that each template parameter which is called may be.
	standsFor map[string][]*function
	// cues holds the names without which code comes to no meeting.
	cues       token.Places
	memo       map[ast.Node]bool
	expansions map[ast.Node][]macro.Token
	pure       map[string]bool
	// isShipped tells the code of kernport's own libraries, such as its CUB. It may be nil.
	isShipped func(ast.Pos) bool
}

// withLibraries returns the program, told which of its code is kernport's.
func (p *program) withLibraries(isShipped func(ast.Pos) bool) *program {
	p.isShipped = isShipped
	return p
}

func (p *program) isInLibrary(f *function) bool {
	return p.isShipped != nil && p.isShipped(f.body.Start)
}

// constructs reports whether a call names a type, which a method may share its name with.
func (p *program) constructs(call *ast.Call) bool {
	symbols := p.Info.Resolve(call.Fun)
	return !isMethodCall(call) && symbols != nil && !slices.ContainsFunc(symbols, func(s *sema.Symbol) bool { return !s.IsType() })
}

func newProgram(u *unit.Unit) *program {
	p := &program{
		Unit: u, named: map[string][]*function{}, memo: map[ast.Node]bool{}, pure: map[string]bool{}, expansions: map[ast.Node][]macro.Token{},
		roles: rolesIn(u.Tokens), defined: map[*sema.Function]*function{}, standsFor: map[string][]*function{},
	}
	for _, f := range u.Info.Functions {
		if _, inMacro := u.Tokens.DirectiveAt(f.Start); !inMacro {
			p.add(f)
		}
	}
	p.findFunctionParameters()
	p.meeting = p.reaching(func(name string) bool { return p.role(name) != 0 })
	p.cues = u.Tokens.Places(func(word string) bool {
		return p.meeting[word] || p.role(word) != 0 || strings.Contains(word, "asm") || len(p.meeting) > 0 && (word == "operator" || p.meeting["~"+word])
	})
	return p
}

func (p *program) add(f *sema.Function) {
	added := &function{Function: f}
	var signature *ast.Signature
	if f.Definition != nil {
		added.name, added.body, signature = sema.LastName(f.Definition.Declarator.Name), f.Definition.Body, f.Definition.Declarator.Signature()
	} else if i := p.Tokens.Index(f.Start); p.Tokens.At(i-1).Kind == token.Assign {
		added.name = p.Tokens.Words[p.Tokens.At(i-2).Word]
	}
	if f.Lambda != nil {
		added.body, signature = f.Lambda.Body, f.Lambda.Signature
	}
	if signature != nil {
		added.params = signature.Params
	}
	if added.body != nil {
		p.functions, p.named[added.name] = append(p.functions, added), append(p.named[added.name], added)
		p.defined[f] = added
	}
}

// findFunctionParameters lets a template's parameter that is called stand for each function that can be its argument:
// one that is a template's argument here, or that nothing calls and so the host may give to a kernel.
func (p *program) findFunctionParameters() {
	arity := map[string]int{}
	for _, f := range p.functions {
		if !f.Template {
			continue
		}
		walkEvaluated(f.body, func(node ast.Node) bool {
			if call, ok := node.(*ast.Call); ok && isName(call.Fun) && p.named[callee(call)] == nil {
				if s := p.Info.Lookup(callee(call), call.Start); s != nil && s.Scope.Kind == sema.TemplateScope && !s.IsType() {
					arity[s.Name] = len(call.Args)
				}
			}
			return true
		})
	}
	if len(arity) == 0 {
		return
	}
	isCalled, isArgument := map[string]bool{}, map[string]bool{}
	ast.Walk(p.Tree, func(node ast.Node) bool {
		if call, ok := node.(*ast.Call); ok {
			isCalled[callee(call)] = true
		}
		for _, name := range templateArguments(node) {
			isArgument[name.Name] = true
		}
		return true
	})
	for _, f := range p.functions {
		for name, count := range arity {
			if f.Definition != nil && !p.isKernel(f) && classOf(f) == nil && len(f.params) == count && (isArgument[f.name] || !isCalled[f.name]) {
				p.standsFor[name], p.named[name] = append(p.standsFor[name], f), append(p.named[name], f)
			}
		}
	}
}

// templateArguments returns the names that an instance is given, or that a template's parameters have by default.
func templateArguments(node ast.Node) (names []*ast.Ident) {
	var given []ast.Expr
	if n, ok := node.(*ast.Instance); ok {
		given = n.Args
	} else if n, ok := node.(*ast.Template); ok {
		for _, param := range n.Params {
			given = append(given, param.Declarator.Init)
		}
	}
	for _, x := range given {
		if address, ok := x.(*ast.Unary); ok {
			x = address.X
		} else if t, ok := x.(*ast.Type); ok {
			x = sema.TypeName(t.Specs)
		}
		if id := sema.LastIdent(x); id != nil {
			names = append(names, id)
		}
	}
	return names
}

func (p *program) role(name string) role { return p.roles[name] }

// enclosing returns the innermost function around a place, or nil.
func (p *program) enclosing(pos ast.Pos) *function { return p.defined[p.Info.FunctionAt(pos)] }

// unusedName returns a name that the unit does not have. counts holds how many of each stem are given out.
func (p *program) unusedName(stem string, counts map[string]int) string {
	for {
		name := stem
		if counts[stem]++; counts[stem] > 1 {
			name += strconv.Itoa(counts[stem])
		}
		if p.Tokens.Find(name) == 0 {
			return name
		}
	}
}

func (p *program) isKernel(f *function) bool { return f.Declared&ast.Kernel != 0 }

// reaching returns the names of the functions and macros that use a wanted word, directly or not.
func (p *program) reaching(want func(name string) bool) map[string]bool {
	// byWord saves looking up each token's name. An entry is set when its word is first met.
	type uses struct {
		isKnown, mustBeCalled bool
		users                 []string
	}
	byWord, users := make([]uses, len(p.Tokens.Words)), map[string][]string{}
	note := func(user string, tokens []token.Token) {
		for i, t := range tokens {
			if t.Word == 0 {
				if word := p.wordOf(t); word != "" {
					users[word] = append(users[word], user)
				}
				continue
			}
			u := &byWord[t.Word]
			if word := p.Tokens.Words[t.Word]; !u.isKnown {
				u.isKnown, u.mustBeCalled = true, !strings.HasPrefix(word, "__") && (p.named[word] != nil || p.role(word) != 0)
			}
			isCalled := i+1 == len(tokens) || tokens[i+1].Kind == token.LParen || tokens[i+1].Kind == token.Less
			if (isCalled || !u.mustBeCalled) && (u.users == nil || u.users[len(u.users)-1] != user) {
				u.users = append(u.users, user)
			}
		}
	}
	for _, f := range p.functions {
		if !p.isKernel(f) && f.name != "" {
			note(f.name, p.Tokens.Within(ast.Span{Start: min(f.body.Start, p.initializersStart(f)), End: f.End}))
		}
	}
	for _, def := range p.Macros[0].All {
		note(def.Name, def.Body)
	}
	var work []string
	for word, name := range p.Tokens.Words {
		if byWord[word].users != nil && want(name) {
			work = append(work, name)
		}
	}
	if users[blockBarrier] != nil && want(blockBarrier) {
		work = append(work, blockBarrier)
	}
	for name, functions := range p.standsFor {
		for _, f := range functions {
			users[f.name] = append(users[f.name], name)
		}
	}
	reached := map[string]bool{}
	for ; len(work) > 0; work = work[1:] {
		for _, user := range slices.Concat(byWord[p.Tokens.Find(work[0])].users, users[work[0]]) {
			if !reached[user] {
				reached[user], work = true, append(work, user)
			}
		}
	}
	return reached
}

// wordOf returns a token's word. PTX that is yet to become a meeting counts as a barrier, so that the macros around it are expanded.
func (p *program) wordOf(t token.Token) string {
	if t.Kind == token.String && mayMeet(p.Tokens.Spelling(t)) {
		return blockBarrier
	}
	return p.Tokens.Words[t.Word]
}

func (p *program) initializersStart(f *function) ast.Pos {
	if f.Definition != nil && f.Definition.Inits != nil {
		return f.Definition.Inits[0].Range().Start
	}
	return f.End
}

// callee returns the name of the function or method that a call names.
func callee(call *ast.Call) string {
	if member, ok := call.Fun.(*ast.Member); ok {
		return sema.LastName(member.Name)
	}
	return sema.LastName(call.Fun)
}

func (p *program) isMeeting(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Call:
		return p.meeting[callee(n)] && !p.constructs(n) || p.role(callee(n)) != 0
	case *ast.Asm:
		return mayMeet(p.text(n))
	case *ast.Opaque, *ast.Tokens:
		return slices.ContainsFunc(p.Tokens.Within(n.Range()), func(t token.Token) bool {
			return p.meeting[p.Tokens.Words[t.Word]] || Meets(p.Tokens.Words[t.Word])
		})
	}
	return false
}

// meets reports whether running some code may come to a meeting.
func (p *program) meets(root ast.Node) bool {
	return root != nil && p.cues.AnyIn(root.Range()) && remembered(p.memo, root, func() bool {
		if isUnevaluated(root) {
			return false
		}
		found := p.isMeeting(root)
		children(root, func(child ast.Node) { found = found || p.meets(child) })
		return found
	})
}

// walkEvaluated is ast.Walk without lambdas, types and the operands of sizeof.
func walkEvaluated(root ast.Node, visit func(ast.Node) bool) {
	ast.Walk(root, func(node ast.Node) bool { return !isUnevaluated(node) && visit(node) })
}

func isUnevaluated(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Lambda, *ast.Type, ast.Spec:
		return true
	case *ast.Unary:
		return slices.Contains([]string{"sizeof", "sizeof...", "alignof"}, n.Op)
	case *ast.Call:
		return slices.Contains([]string{"decltype", "static_assert"}, sema.LastName(n.Fun))
	}
	return false
}

// children calls visit for the nodes right below one.
func children(parent ast.Node, visit func(ast.Node)) {
	ast.Walk(parent, func(node ast.Node) bool {
		if node != parent {
			visit(node)
		}
		return node == parent
	})
}

// text returns a node's source without its comments.
func (p *program) text(n ast.Node) string { return p.Tokens.Code(n.Range()) }

func between(start, end ast.Pos) ast.Span { return ast.Span{Start: start, End: end} }

func (p *program) indentAt(pos ast.Pos) string {
	line := p.Tokens.Source[p.Tokens.LineStart(pos):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// lead returns where a statement starts, with the pragmas that belong to it.
func (p *program) lead(s ast.Node) ast.Pos {
	start := s.Range().Start
	for {
		d, found := p.Tokens.DirectiveAt(p.Tokens.At(p.Tokens.Index(start) - 1).Start)
		if !found || d.Name != "pragma" || d.Start >= start {
			return start
		}
		start = d.Start
	}
}
