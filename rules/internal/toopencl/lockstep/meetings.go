package lockstep

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/lazy"
)

// A role is what a built-in function needs of the threads that call it.
type role int

const (
	// A barrier needs them all there.
	barrier role = iota + 1
	// An exchange also gives each its own result.
	exchange
	// A vote also needs to know which of them are active.
	vote
)

func roleTable(names map[role]string) map[string]role {
	table := map[string]role{}
	for r, list := range names {
		for name := range strings.FieldsSeq(list) {
			table[name] = r
		}
	}
	return table
}

var (
	builtins = roleTable(map[role]string{
		barrier: "__syncthreads __syncwarp __builtin_amdgcn_s_barrier __builtin_amdgcn_wave_barrier",
		exchange: `__shfl __shfl_up __shfl_down __shfl_xor __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync
			__builtin_amdgcn_ds_bpermute __builtin_amdgcn_readlane __hip_ds_bpermute __hip_ds_bpermutef`,
		vote: `__any __all __ballot __ballot64 __any_sync __all_sync __uni_sync __ballot_sync __activemask __match_any __match_all
			__match_any_sync __match_all_sync __reduce_add_sync __reduce_min_sync __reduce_max_sync __reduce_and_sync
			__reduce_or_sync __reduce_xor_sync __syncthreads_count __syncthreads_and __syncthreads_or
			__builtin_amdgcn_readfirstlane __builtin_amdgcn_ds_permute __builtin_amdgcn_read_exec
			__builtin_amdgcn_ballot_w32 __builtin_amdgcn_ballot_w64`,
	})
	groupFunctions = roleTable(map[role]string{
		barrier:  "sync synchronize wait",
		exchange: "shfl shfl_up shfl_down shfl_xor",
		vote: `any all ballot match_any match_all reduce inclusive_scan exclusive_scan coalesced_threads binary_partition
			labeled_partition`,
	})
	meetingPTX = lazy.Regexp(`\b(shfl|vote|bar|barrier|match|redux|activemask)\.`)
)

// Meets reports whether a built-in function needs all threads of a block to call it.
func Meets(name string) bool { return builtins[name] != 0 }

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
	groups  bool
	memo    map[ast.Node]bool
	pure    map[string]bool
}

func newProgram(u *unit.Unit) *program {
	p := &program{Unit: u, named: map[string][]*function{}, memo: map[ast.Node]bool{}, pure: map[string]bool{}, groups: u.Tokens.Find("cooperative_groups") != 0}
	for _, f := range u.Info.Functions {
		if _, inMacro := u.Tokens.DirectiveAt(f.Start); !inMacro {
			p.add(f)
		}
	}
	p.meeting = p.reaching(func(name string) bool { return p.role(name) != 0 })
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
	}
}

func (p *program) role(name string) role {
	if r := builtins[name]; r != 0 || !p.groups {
		return r
	}
	return groupFunctions[name]
}

func (p *program) isKernel(f *function) bool { return f.Declared&ast.Kernel != 0 }

// reaching returns the names of the functions and macros that use a wanted word, directly or not.
func (p *program) reaching(want func(name string) bool) map[string]bool {
	users := map[string][]string{}
	var work []string
	note := func(user string, tokens []token.Token) {
		for i, t := range tokens {
			word := p.Tokens.Words[t.Word]
			isCalled := i+1 == len(tokens) || tokens[i+1].Kind == token.LParen || tokens[i+1].Kind == token.Less
			if isPlain := !strings.HasPrefix(word, "__") && (p.named[word] != nil || p.role(word) != 0); word == "" || isPlain && !isCalled {
				continue
			}
			if users[word] == nil && want(word) {
				work = append(work, word)
			}
			users[word] = append(users[word], user)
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
	reached := map[string]bool{}
	for ; len(work) > 0; work = work[1:] {
		for _, user := range users[work[0]] {
			if !reached[user] {
				reached[user], work = true, append(work, user)
			}
		}
	}
	return reached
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
		return p.meeting[callee(n)] || p.role(callee(n)) != 0
	case *ast.Asm:
		return meetingPTX().MatchString(p.text(n))
	case *ast.Opaque, *ast.Tokens:
		return slices.ContainsFunc(p.Tokens.Within(n.Range()), func(t token.Token) bool {
			return p.meeting[p.Tokens.Words[t.Word]] || Meets(p.Tokens.Words[t.Word])
		})
	}
	return false
}

// meets reports whether running some code may come to a meeting.
func (p *program) meets(root ast.Node) bool {
	return root != nil && remembered(p.memo, root, func() bool {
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
