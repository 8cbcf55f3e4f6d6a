package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
)

// fromOpenCLRules translate OpenCL C to CUDA and HIP. Those that put something around an
// expression run in the Start round, so that their edits are outside those that replace it.
var fromOpenCLRules = []*rule{
	&fromCLFeatures, &fromCLMacros, &fromCLValidity, &fromCLPrintf, &fromCLShifts, &fromCLConversions,
	&fromCLInitializers, &fromCLJumps, &fromCLKernels, &fromCLAttributes, &fromCLSpaces, &fromCLWorkItems,
	&fromCLVectors, &fromCLBuiltins, &fromCLNames, &fromCLRewording,
}

// The support headers for OpenCL C.
const (
	clVectorsHeader   = "opencl_vectors.h"
	clConvertHeader   = "opencl_convert.h"
	clIntegerHeader   = "opencl_integer.h"
	clMathHeader      = "opencl_math.h"
	clWorkItemsHeader = "opencl_work_items.h"
	clHalfHeader      = "opencl_half.h"
	clImagesHeader    = "opencl_images.h"
	clGroupsHeader    = "opencl_groups.h"
	clSpacesHeader    = "opencl_spaces.h"
	clLaunchHeader    = "opencl_launch.h"
	clOffsetHeader    = "opencl_offset.h"
	clScalarsHeader   = "opencl_scalars.h"
)

// fromCL is a pass over OpenCL C.
type fromCL struct {
	*pass
	facts *sema.OpenCL
	// nodes is the tree in source order, which is quicker to go through than to walk.
	nodes []nestedNode
	// path holds the nodes around the one being visited, outermost first.
	path []ast.Node
	// macroCalls holds the uses of macros with arguments, once asked for.
	macroCalls *spans
	// hasVectors is set if the file or its includes name a vector type, so that an unknown type may be one.
	hasVectors bool
	// hasHalves is the same for half.
	hasHalves bool
	rewording
	clLaunches
}

// onOpenCL makes a hook of a method.
func onOpenCL(run func(*fromCL)) func(*pass) {
	return func(p *pass) {
		if p.fromCL == nil {
			p.fromCL = &fromCL{pass: p, facts: sema.ReadOpenCL(p.Info, p.Tree), nodes: nestedNodes(p.Tree, len(p.Tokens.Tokens))}
			p.fromCL.hasVectors = p.fromCL.namesAny(sema.Shape.IsVector)
			p.fromCL.hasHalves = p.fromCL.namesAny(sema.Shape.IsHalf)
		}
		run(p.fromCL)
	}
}

// onOpenCLNodes makes a hook that visits every node, each before those inside it.
func onOpenCLNodes(visit func(*fromCL, ast.Node)) func(*pass) {
	return onOpenCL(func(c *fromCL) { c.eachNode(visit) })
}

// A nestedNode is a node with the number of those around it.
type nestedNode struct {
	ast.Node
	depth int
}

func nestedNodes(tree *ast.File, room int) []nestedNode {
	nodes, depth := make([]nestedNode, 0, room), 0
	var step func(ast.Node) bool
	step = func(node ast.Node) bool {
		if last := len(nodes) - 1; last >= 0 && nodes[last].Node == node {
			return true
		}
		nodes = append(nodes, nestedNode{node, depth})
		depth++
		ast.Walk(node, step)
		depth--
		return false
	}
	step(tree)
	return nodes
}

func (c *fromCL) eachNode(visit func(*fromCL, ast.Node)) {
	for _, n := range c.nodes {
		c.path = c.path[:n.depth]
		visit(c, n.Node)
		c.path = append(c.path, n.Node)
	}
	c.path = c.path[:0]
}

// parent returns the node that is up+1 levels above the one being visited, or nil.
func (c *fromCL) parent(up int) ast.Node {
	if up >= len(c.path) {
		return nil
	}
	return c.path[len(c.path)-1-up]
}

// user returns the nearest node above the one being visited that is not a pair of parentheses.
func (c *fromCL) user() ast.Node {
	for up := 0; ; up++ {
		if _, paren := c.parent(up).(*ast.Paren); !paren {
			return c.parent(up)
		}
	}
}

// namesAny reports whether the file, its includes or its -D macros name such a type.
func (c *fromCL) namesAny(such func(sema.Shape) bool) bool {
	files := c.files()
	if given := c.predefined(); given != nil {
		files = append(files, given[0].File)
	}
	for _, file := range files {
		for _, word := range file.Words {
			conversion, _ := sema.NamedConversion(word)
			_, lanes := sema.NamedTransfer(word)
			if such(sema.NamedShape(word)) || such(conversion.To) || lanes > 0 && such(sema.Shape{Element: "int", Lanes: lanes}) ||
				such(sema.Shape{Element: "int", Lanes: 4}) && clFunctions()[word].header == clImagesHeader {
				return true
			}
		}
	}
	return false
}

// mayBeVector reports whether a type is a vector, or could be one under another macro.
func (c *fromCL) mayBeVector(t sema.Type) bool {
	return sema.ShapeOf(t).IsVector() || c.hasVectors && !t.Known()
}

// mayBeHalf is mayBeVector for half.
func (c *fromCL) mayBeHalf(t sema.Type) bool {
	return sema.ShapeOf(t).IsHalf() || c.hasHalves && (t.Varies || !t.Known())
}

// builtinCallee returns the name that a call gives, unless it is the user's or a rule has dealt with it.
func (c *fromCL) builtinCallee(call *ast.Call) *ast.Ident {
	if id, ok := call.Fun.(*ast.Ident); ok && !c.claimed[id.Start] && c.isBuiltin(id.Name, id) {
		return id
	}
	return nil
}

// drop removes a word with the blanks after it, and keeps other rules from it.
func (c *fromCL) drop(n ast.Node) {
	span := n.Range()
	if c.claimed[span.Start] {
		return
	}
	c.claimed[span.Start] = true
	rest := c.Tokens.Source[span.End:]
	end := span.End + ast.Pos(len(rest)-len(strings.TrimLeft(rest, " \t")))
	before := c.Tokens.Index(span.Start) - 1
	if d, inside := c.Tokens.DirectiveAt(span.Start); inside && before == d.First+2 && end >= d.End {
		span.Start = c.Tokens.At(before).End
	}
	alone := c.lineStart(span.Start)+ast.Pos(len(c.indentAt(span.Start))) == span.Start
	if next := c.tokenAfter(n); alone && next.Start > end && !c.inDirective(next.Start) && strings.TrimSpace(c.text(between(end, next.Start))) == "" {
		end = next.Start
	}
	c.remove(between(span.Start, end))
}

// tokenAfter returns the first token that follows a node.
func (c *fromCL) tokenAfter(n ast.Node) ast.Span {
	return c.Tokens.At(c.Tokens.Index(n.Range().End)).Span
}

// hasComments reports whether a node has a comment or directive in it, which a rewrite of its parts would lose.
func (c *fromCL) hasComments(n ast.Node) bool {
	text := c.text(n)
	return strings.Contains(text, "/*") || strings.Contains(text, "//") || strings.Contains(text, "#")
}

// isRepeatable reports whether an expression is short, and may be evaluated several times.
func (c *fromCL) isRepeatable(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Literal:
		return true
	case *ast.Ident:
		s := c.Info.Lookup(x.Name, x.Start)
		return s != nil && s.Kind != sema.MacroParameter
	case *ast.Unary:
		return x.Op == "-" && c.isRepeatable(x.X)
	}
	return false
}

// operand is pass.operand, which also guards what becomes several operands: a macro, or get_global_id.
func (c *fromCL) operand(x ast.Expr) []any {
	name := sema.LastName(x)
	if call, ok := x.(*ast.Call); ok {
		name = sema.LastName(call.Fun)
	}
	if q := clQuantities[name]; q != nil && strings.Contains(q.formula, " ") ||
		slices.ContainsFunc(c.Macros.Lookup(name), func(def *macro.Definition) bool { return len(def.Body) > 1 }) {
		return []any{"(", x, ")"}
	}
	return c.pass.operand(x)
}

func (c *fromCL) cast(x ast.Expr, to string) {
	if _, tight := x.(*ast.Unary); tight {
		c.pass.cast(x, to)
	} else {
		c.replace(x, append([]any{"(" + to + ")"}, c.operand(x)...)...)
	}
}

// inWords splits each value of a table at white space, and maps those words to its key.
func inWords(groups map[string]string) map[string]string {
	table := map[string]string{}
	for key, words := range groups {
		for word := range strings.FieldsSeq(words) {
			table[word] = key
		}
	}
	return table
}
