package pass

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/gather"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/survey"
	"github.com/kernport/kernport/internal/translation"
)

// A Pass is one run of the rules over one file.
type Pass struct {
	*unit.Unit
	translation.Settings
	// Survey holds what is known of the program that the file is a part of.
	Survey *survey.View
	// Warp is the width that the program has chosen, towards HIP.
	Warp survey.Warp
	vendorBranches
	controls controls
	// Gathered is set if the text is a unit with its includes, and leads back to their files.
	Gathered *gather.Text
	// TopLines holds directives that must come before all of the file's own.
	TopLines string

	// Rule is the one that is running.
	Rule *About
	// Words holds what the tables know of each of the file's words, or nil.
	Words []*Word
	Edits []edit.Edit
	// Claimed holds the offsets of names that a rule has dealt with.
	Claimed map[ast.Pos]bool
	Needs   []Need
	// Support lists the support headers that the output includes.
	Support []string
	// SupportNames holds the names of support headers that the source had, and that the output keeps.
	SupportNames map[string]bool
	// RunTimeSupport lists those that the file's kernels need if they are compiled at run time.
	RunTimeSupport []string
	// Translate runs all the rules of the direction on another text. It is set between CUDA and HIP.
	Translate func(*Pass) translation.Output
	// respellers gives the rule of each edit that Respell or RespellGap has made.
	respellers map[ast.Span]string
	// current is the index among nodes of the one being visited.
	current int
	// These are worked out when first asked for.
	nodes          []placedNode
	toolkit        []names.Header
	vectors        *bool
	allFiles       []*token.File
	aliases        []string
	macroExecution []ast.Execution // by word
	useIndex       useIndex
	scoped         map[ast.Pos]bool
	// lastCallee spares each rule following the macros of one call again.
	lastCallee struct {
		id   *ast.Ident
		name string
	}
}

// New returns a pass over a unit, which need not be parsed yet.
func New(u *unit.Unit, settings translation.Settings) *Pass {
	if settings.Surveyed == nil {
		settings.Surveyed = survey.New(nil, settings.To)
	}
	return &Pass{Unit: u, Settings: settings, Survey: settings.Surveyed.From(u), Claimed: map[ast.Pos]bool{}, Words: lookUpWords(u.Tokens, settings.To)}
}

// Again returns a new pass over the same unit, which keeps what depends on the text alone.
func (p *Pass) Again() *Pass {
	return &Pass{Unit: p.Unit, Settings: p.Settings, Survey: p.Survey, Claimed: map[ast.Pos]bool{}, Words: p.Words, nodes: p.nodes}
}

// Text returns a node's source.
func (p *Pass) Text(n ast.Node) string { return p.Tokens.Text(n.Range()) }

// Spelling returns token i if it is an identifier, or else "".
func (p *Pass) Spelling(i int) string { return p.Tokens.Words[p.Tokens.At(i).Word] }

// Kind returns the kind of token i, which may be out of range.
func (p *Pass) Kind(i int) token.Kind { return p.Tokens.At(i).Kind }

// Mentions reports whether the file has an identifier.
func (p *Pass) Mentions(name string) bool { return p.Tokens.Find(name) != 0 }

// Source is the dialect that names are translated from, even in a file written for the target.
func (p *Pass) Source() ast.Dialect {
	switch {
	case p.From == ast.OpenCL || p.To == ast.OpenCL:
		return p.From
	case p.To == ast.HIP:
		return ast.CUDA
	}
	return ast.HIP
}

// IsUnit reports whether the file's extension is a dialect's own, so that a GPU compiler starts from it.
func (p *Pass) IsUnit() bool { return dialect.OfPath(p.Path) != 0 }

// IsGPUSource reports whether nvcc, and not only a host compiler, is known to read the file.
func (p *Pass) IsGPUSource() bool {
	return p.IsUnit() || strings.EqualFold(filepath.Ext(p.Path), ".cuh") || p.Mentions("__device__") || p.Mentions("__global__")
}

// IsHeader reports whether a path's extension is not that of a translation unit.
func IsHeader(path string) bool {
	return dialect.OfPath(path) == 0 && !slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ""}, strings.ToLower(filepath.Ext(path)))
}

// TokensOf returns the file that declares a symbol.
func (p *Pass) TokensOf(s *sema.Symbol) *token.File {
	if i := slices.Index(p.Info.Includes, s.Info); i >= 0 {
		return p.Headers[i].Tokens
	}
	return p.Tokens
}

// PathOf returns the absolute path of the file or the include that has some tokens, or "".
func (p *Pass) PathOf(file *token.File) string {
	if file == p.Tokens {
		return p.Absolute
	}
	if i := slices.Index(p.Files(), file); i > 0 {
		return p.Headers[i-1].Path
	}
	return ""
}

// Files returns the tokens of the file, of its includes and of its context.
func (p *Pass) Files() []*token.File {
	if p.allFiles == nil {
		p.allFiles = []*token.File{p.Tokens}
		for _, h := range p.Headers {
			p.allFiles = append(p.allFiles, h.Tokens)
		}
	}
	return slices.Clip(p.allFiles)
}

// IncludedFiles is Files without those that only the file's includers bring in.
func (p *Pass) IncludedFiles() []*token.File { return p.Files()[:len(p.Files())-p.Context] }

// AnyFileMentions is Mentions for the file and its includes.
func (p *Pass) AnyFileMentions(name string) bool { return token.AnyMentions(p.Files(), name) }

// AnyFile reports whether the file or one of its includes passes a test.
func (p *Pass) AnyFile(test func(*token.File) bool) bool { return slices.ContainsFunc(p.Files(), test) }
