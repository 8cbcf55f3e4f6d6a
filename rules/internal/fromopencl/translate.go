package fromopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// Rules run in turn. Those that put something around an expression come first, so that their
// edits are outside those that replace it.
var Rules = []pass.Any{
	&meaning.OwnNames, &fromCLHost, &atomicsFromOpenCL,
	&fromCLFeatures, &fromCLMacros, &fromCLValidity, &fromCLPrintf, &fromCLShifts, &fromCLConversions,
	&fromCLInitializers, &fromCLJumps, &fromCLKernels, &fromCLAttributes, &fromCLSpaces, &fromCLWorkItems,
	&fromCLVectors, &fromCLBuiltins, &fromCLNames, &fromCLRewording, &meaning.Includes, &fromCLBuildTypes,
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

type (
	rule  = pass.Rule[*state]
	hooks = []pass.Hook[*state]
)

// state is a pass over OpenCL C.
type state struct {
	*pass.Pass
	facts *sema.OpenCL
	// macroCalls holds the uses of macros with arguments, once asked for.
	macroCalls *spans.Set
	// hasVectors is set if the file or its includes name a vector type, so that an unknown type may be one.
	hasVectors bool
	// hasHalves is the same for half.
	hasHalves bool
	reworded  reworded
	rewording
	clLaunches
}

// Read parses a file of OpenCL C.
func Read(p *pass.Pass) {
	p.Parse(ast.OpenCL)
	p.FindDisabledBranches()
	p.ReadControls()
	p.Tree.Dialect = p.From
}

// Translate parses a file of OpenCL C, and runs the rules.
func Translate(p *pass.Pass) translation.Output { return translate(p, reworded{}) }

func translate(p *pass.Pass, earlier reworded) translation.Output {
	Read(p)
	c := &state{Pass: p, reworded: earlier, facts: sema.ReadOpenCL(p.Info, p.Tree)}
	c.hasVectors, c.hasHalves = c.namesAny(sema.Shape.IsVector), c.namesAny(sema.Shape.IsHalf)
	pass.RunInTurn(c, pass.Serving(Rules, p.From, p.To))
	return c.finish(translation.Output{From: p.From, Edits: p.Edits, Support: p.SupportFiles()})
}

// namesAny reports whether the file, its includes or its -D macros name such a type.
func (c *state) namesAny(such func(sema.Shape) bool) bool {
	files := c.Files()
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
func (c *state) mayBeVector(t sema.Type) bool {
	return sema.ShapeOf(t).IsVector() || c.hasVectors && !t.Known()
}

// mayBeHalf is mayBeVector for half.
func (c *state) mayBeHalf(t sema.Type) bool {
	return sema.ShapeOf(t).IsHalf() || c.hasHalves && (t.Varies || !t.Known())
}

// builtinCallee returns the name that a call gives, unless it is the user's or a rule has dealt with it.
func (c *state) builtinCallee(call *ast.Call) *ast.Ident {
	if id, ok := call.Fun.(*ast.Ident); ok && !c.Claimed[id.Start] && c.IsBuiltin(id.Name, id) {
		return id
	}
	return nil
}

// drop removes a word with the blanks after it, and keeps other rules from it.
func (c *state) drop(n ast.Node) {
	span := n.Range()
	if c.Claimed[span.Start] {
		return
	}
	c.Claimed[span.Start] = true
	rest := c.Tokens.Source[span.End:]
	end := span.End + ast.Pos(len(rest)-len(strings.TrimLeft(rest, " \t")))
	before := c.Tokens.Index(span.Start) - 1
	if d, inside := c.Tokens.DirectiveAt(span.Start); inside && before == d.First+2 && end >= d.End {
		span.Start = c.Tokens.At(before).End
	}
	alone := c.LineStart(span.Start)+ast.Pos(len(c.IndentAt(span.Start))) == span.Start
	if next := c.tokenAfter(n); alone && next.Start > end && !c.InDirective(next.Start) && strings.TrimSpace(c.Text(spans.Between(end, next.Start))) == "" {
		end = next.Start
	}
	c.Remove(spans.Between(span.Start, end))
}

// tokenAfter returns the first token that follows a node.
func (c *state) tokenAfter(n ast.Node) ast.Span {
	return c.Tokens.At(c.Tokens.Index(n.Range().End)).Span
}

// hasComments reports whether a node has a comment or directive in it, which a rewrite of its parts would lose.
func (c *state) hasComments(n ast.Node) bool {
	return c.HasComment(n) || c.HasToken(n, token.Hash) || c.HasToken(n, token.Paste)
}

// isRepeatable reports whether an expression is short, and may be evaluated several times.
func (c *state) isRepeatable(x ast.Expr) bool {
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

// operand is Operand, which also guards what becomes several operands: a macro, or get_global_id.
func (c *state) operand(x ast.Expr) []any {
	name := sema.LastName(x)
	if call, ok := x.(*ast.Call); ok {
		name = sema.LastName(call.Fun)
	}
	if q := clQuantities[name]; q != nil && q.formula != nil && q.precedence < dialect.UnaryPrecedence ||
		slices.ContainsFunc(c.Macros.Lookup(name), func(def *macro.Definition) bool { return len(def.Body) > 1 }) {
		return []any{"(", x, ")"}
	}
	return c.Operand(x)
}

func (c *state) cast(x ast.Expr, to string) {
	if _, tight := x.(*ast.Unary); tight {
		c.Cast(x, to)
	} else {
		c.Replace(x, append([]any{"(" + to + ")"}, c.operand(x)...)...)
	}
}

// Package openclhost does its work, since that spans files.
var fromCLHost = rule{
	Name: translation.HostRule,
	Doc: "Points an OpenCL host program's includes at a layer over the CUDA or HIP runtime, and compiles ahead of time " +
		"the kernels in its files and strings.",
}
