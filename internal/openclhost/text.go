package openclhost

import (
	"hash/fnv"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
)

// hole stands in a text for a part that is known only at run time.
const hole = "\x00"

// A text is a string that host code makes. For each byte it has the place in the gathered code that it came from.
type text struct {
	value  string
	places []ast.Pos
	// isPart is set once it has gone into a longer source.
	isPart bool
	// isCertain is set if no branch of its function can pass over it.
	isCertain bool
	function  int
}

func textAt(value string, place ast.Pos) text {
	t := text{value: value, places: make([]ast.Pos, len(value))}
	for i := range t.places {
		t.places[i] = place
	}
	return t
}

func joined(parts ...text) (all text) {
	var value strings.Builder
	for _, part := range parts {
		value.WriteString(part.value)
		all.places = append(all.places, part.places...)
	}
	all.value = value.String()
	return all
}

func (t text) slice(from, to int) text {
	return text{value: t.value[from:to], places: t.places[from:to:to]}
}

func (t text) shifted(by ast.Pos) text {
	t.places = slices.Clone(t.places)
	for i := range t.places {
		t.places[i] += by
	}
	return t
}

// verbatim is a text that is spelled as it reads.
func verbatim(value string, start ast.Pos) text {
	t := textAt(value, start)
	for i := range t.places {
		t.places[i] += ast.Pos(i)
	}
	return t
}

// literal reads a string literal, up to any zero in it.
func literal(spelling string, start ast.Pos) text {
	whole := verbatim(spelling, start)
	open, end := strings.IndexByte(spelling, '"'), strings.LastIndexByte(spelling, '"')
	if open == end {
		return text{}
	}
	if delimiter := strings.IndexByte(spelling, '(') - open; strings.HasSuffix(spelling[:open], "R") && delimiter > 0 && open+2*delimiter < end {
		return whole.slice(open+delimiter+1, end-delimiter)
	}
	body, done := whole.slice(open+1, end), 0
	var parts []text
	for at := range len(body.value) {
		if at >= done && body.value[at] == '\\' {
			sequence, value := token.Escape(body.value[at:])
			parts, done = append(parts, body.slice(done, at), textAt(value, body.places[at])), at+len(sequence)
		}
	}
	all := joined(append(parts, body.slice(done, len(body.value)))...)
	return all.slice(0, strings.Index(all.value+hole, hole))
}

func isWord(c byte) bool {
	return c == '_' || c > 127 || '0' <= c && c <= '9' || 'a' <= c|' ' && c|' ' <= 'z'
}

var splices = strings.NewReplacer("\\\n", "", "\\\r\n", "")

// compacted drops comments, line splices and all blanks but one between words, as the layer's catalog.h does.
func compacted(source string) string {
	var compact []byte
	parted := false
	for rest := splices.Replace(strings.TrimPrefix(source, token.BOM)); rest != ""; {
		c, length := rest[0], 1
		closer := commentClosers[rest[:min(2, len(rest))]]
		if closer != "" {
			length = min(2+strings.Index(rest[2:], closer)+len(closer), len(rest))
			if !strings.Contains(rest[2:], closer) {
				length = len(rest)
			}
		} else if c == '"' || c == '\'' {
			length = quotedLength(rest)
		}
		if isBlank := closer != "" || c <= ' '; !isBlank {
			if parted && isWord(c) && len(compact) > 0 && isWord(compact[len(compact)-1]) {
				compact = append(compact, ' ')
			}
			compact, parted = append(compact, rest[:length]...), false
		} else {
			parted = true
		}
		rest = rest[length:]
	}
	return string(compact)
}

var commentClosers = map[string]string{"//": "\n", "/*": "*/"}

func quotedLength(rest string) int {
	for i := 1; i < len(rest); i++ {
		switch rest[i] {
		case rest[0]:
			return i + 1
		case '\n':
			return i
		case '\\':
			i++
		}
	}
	return len(rest)
}

func hashOf(compact string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(compact))
	return hash.Sum64()
}

var kernelHead = lazy.Regexp(`\b(__)?kernel (void|__attribute__)\b[^;]*\)\{`)

// holdsKernel tells OpenCL C from a message that speaks of kernels.
func holdsKernel(value string) bool {
	return strings.Contains(value, "kernel") && kernelHead().MatchString(compacted(strings.ReplaceAll(value, hole, "_")))
}

func isBalanced(value string) bool {
	depth := 0
	for _, t := range token.Lex(value).Tokens {
		switch t.Kind {
		case token.LBrace:
			depth++
		case token.RBrace:
			depth--
		}
	}
	return depth == 0
}

func isCode(value string) bool {
	return slices.ContainsFunc(token.Lex(value).Tokens, func(t token.Token) bool {
		return t.Kind == token.Semicolon || t.Kind == token.LBrace || t.Kind == token.RBrace || t.Kind == token.Hash
	})
}

// quoted writes a C string that holds any bytes.
func quoted(value string) string {
	out := []byte{'"'}
	for _, c := range []byte(value) {
		switch {
		case c == '"' || c == '\\' || c == '?':
			out = append(out, '\\', c)
		case c < ' ' || c > '~':
			out = append(out, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		default:
			out = append(out, c)
		}
	}
	return string(out) + `"`
}
