package token

import (
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kernport/kernport/grammar/ast"
)

// A Kind is a class of token. The numbers are those of KernelLexer.g4.
type Kind uint8

// Keywords are Ident here, because they depend on the dialect.
const (
	None Kind = iota
	Ident
	Number
	String
	Char
	LParen
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Semicolon
	Comma
	Colon
	Scope
	Question
	Dot
	Arrow
	Ellipsis
	Assign
	Less
	Greater
	GreaterEqual
	ShiftLeft
	ShiftRight
	ShiftRightAssign
	Star
	Amp
	AndAnd
	OrOr
	Sign
	Step
	Not
	Tilde
	Operator
	CompoundAssign
	Hash
	Paste
	Stray
)

// A Word numbers a distinct identifier within one File, so that facts about
// names can be kept in slices. Tokens that are not identifiers have Word 0.
type Word int32

// A Token is a run of source bytes.
type Token struct {
	ast.Span
	Word        Word
	Kind        Kind
	StartsLine  bool
	InDirective bool
}

// A Directive is a logical line that starts with #.
type Directive struct {
	ast.Span
	Name string
	// Tokens[First:Limit] are its tokens, from the # on.
	First, Limit int
}

// A File is a source text and its tokens.
type File struct {
	Source     string
	Tokens     []Token
	Comments   []ast.Span
	Directives []Directive
	// Gaps holds what Abridge has passed over.
	Gaps Gaps
	// Words holds the text of each Word.
	Words []string
	// Unclosed is the opening of a comment or raw string that never ends, if any.
	Unclosed ast.Span
	// LongChain is the first link of a chain that is longer than MaxChain, if any.
	LongChain ast.Span
	// Abandoned is set if reading stopped: to the bracket at which far too many were open, or to a chain that is far too long.
	Abandoned ast.Span

	index wordIndex
	// answers has two bits for each Remembered test.
	answers atomic.Uint64
	// lineStarts is made only if a long line is asked about.
	lineStarts []ast.Pos
	findLines  sync.Once
	// conditionals is made when first asked for.
	conditionals     []*Conditional
	findConditionals sync.Once
}

// Text returns the bytes of a span.
func (f *File) Text(s ast.Span) string { return f.Source[s.Start:s.End] }

// Spelling returns a token's text, with an identifier's line splices removed.
func (f *File) Spelling(t Token) string {
	if t.Word != 0 {
		return f.Words[t.Word]
	}
	return f.Source[t.Start:t.End]
}

// At returns token i, or a token of kind None if there is no such token.
func (f *File) At(i int) Token {
	if i < 0 || i >= len(f.Tokens) {
		return Token{}
	}
	return f.Tokens[i]
}

// Index returns the index of the first token that starts at or after pos.
func (f *File) Index(pos ast.Pos) int {
	return sort.Search(len(f.Tokens), func(i int) bool { return f.Tokens[i].Start >= pos })
}

// LineStart returns the offset after the last line break before pos, or 0.
func (f *File) LineStart(pos ast.Pos) ast.Pos {
	const shortLine = 512
	near := max(pos-shortLine, 0)
	if i := strings.LastIndexAny(f.Source[near:pos], "\r\n"); i >= 0 || near == 0 {
		return near + ast.Pos(i) + 1
	}
	f.findLines.Do(func() {
		f.lineStarts = []ast.Pos{0}
		for i, c := range []byte(f.Source) {
			if c == '\r' || c == '\n' {
				f.lineStarts = append(f.lineStarts, ast.Pos(i)+1)
			}
		}
	})
	return f.lineStarts[sort.Search(len(f.lineStarts), func(i int) bool { return f.lineStarts[i] > pos })-1]
}

// Within returns the tokens that start inside a span.
func (f *File) Within(s ast.Span) []Token { return f.Tokens[f.Index(s.Start):f.Index(s.End)] }

// Operands returns a directive's tokens after its name.
func (f *File) Operands(d Directive) []Token { return f.Tokens[min(d.First+2, d.Limit):d.Limit] }

// DirectiveAt returns the directive that holds pos.
func (f *File) DirectiveAt(pos ast.Pos) (Directive, bool) {
	i := sort.Search(len(f.Directives), func(i int) bool { return f.Directives[i].End > pos })
	if i < len(f.Directives) && f.Directives[i].Start <= pos {
		return f.Directives[i], true
	}
	return Directive{}, false
}

// An Include is the operand of an #include directive.
type Include struct {
	Path   string
	Span   ast.Span // of the path, without its delimiters
	Quoted bool
}

// Include reads a directive as an #include with a literal path.
func (f *File) Include(d Directive) (Include, bool) {
	operands := f.Operands(d)
	if (d.Name != "include" && d.Name != "include_next") || len(operands) == 0 {
		return Include{}, false
	}
	return f.HeaderName(ast.Span{Start: operands[0].Start, End: d.End})
}

// HeaderName reads the <path> or "path" at the start of a span.
func (f *File) HeaderName(s ast.Span) (Include, bool) {
	text := f.Text(s)
	closer := byte('>')
	if strings.HasPrefix(text, `"`) {
		closer = '"'
	} else if !strings.HasPrefix(text, "<") {
		return Include{}, false
	}
	length := strings.IndexByte(text[1:], closer)
	if length <= 0 {
		return Include{}, false
	}
	path := ast.Span{Start: s.Start + 1, End: s.Start + 1 + ast.Pos(length)}
	return Include{Path: f.Text(path), Span: path, Quoted: closer == '"'}, true
}

// LineEnd returns the line terminator that the file uses first.
func (f *File) LineEnd() string {
	i := strings.IndexAny(f.Source, "\r\n")
	switch {
	case i < 0 || f.Source[i] == '\n':
		return "\n"
	case strings.HasPrefix(f.Source[i:], "\r\n"):
		return "\r\n"
	}
	return "\r"
}

// CommentsWithin returns the comments that start inside a span.
func (f *File) CommentsWithin(s ast.Span) []ast.Span {
	from := func(pos ast.Pos) int {
		return sort.Search(len(f.Comments), func(i int) bool { return f.Comments[i].Start >= pos })
	}
	return f.Comments[from(s.Start):max(from(s.Start), from(s.End))]
}

// Code returns the text of a span with a blank in place of each comment.
func (f *File) Code(s ast.Span) string {
	var code strings.Builder
	for _, comment := range f.CommentsWithin(s) {
		code.WriteString(f.Source[s.Start:comment.Start] + " ")
		s.Start = min(comment.End, s.End)
	}
	return code.String() + f.Text(s)
}

// Compact returns the tokens of a span with a blank only between words, so that it is the same however they are laid out.
func (f *File) Compact(s ast.Span) string {
	var text strings.Builder
	afterWord := false
	for _, t := range f.Within(s) {
		isWord := t.Kind == Ident || t.Kind == Number
		if isWord && afterWord {
			text.WriteByte(' ')
		}
		text.WriteString(f.Spelling(t))
		afterWord = isWord
	}
	return text.String()
}
