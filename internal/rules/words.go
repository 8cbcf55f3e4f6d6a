package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
)

// A word is what the tables know of one identifier.
type word struct {
	// rows lists its counterparts in the target, best first.
	rows  []names.Name
	shims []support.Shim
	// vendor is the dialect that alone has this name, if one does.
	vendor ast.Dialect
}

func lookUpWords(file *token.File, to ast.Dialect) []*word {
	words := make([]*word, len(file.Words))
	for i, text := range file.Words {
		if len(text) > 2 {
			words[i] = lookUp(text, to)
		}
	}
	return words
}

// lookUp returns nil for a name that no table has.
func lookUp(name string, to ast.Dialect) *word {
	cuda, inCUDA := names.FromCUDA(name)
	hip, shims := names.FromHIP(name), support.Shims(name)
	if !inCUDA && hip == nil && shims == nil {
		return nil
	}
	w := &word{}
	for _, shim := range shims {
		if shim.Target == to {
			w.shims = append(w.shims, shim)
		}
	}
	if to == ast.CUDA {
		w.rows = hip
	} else if inCUDA && to == ast.HIP {
		w.rows = []names.Name{cuda}
	}
	switch {
	case inCUDA && hip == nil && cuda.Library != "device":
		w.vendor = ast.CUDA
	case !inCUDA && hip != nil && hip[0].Library != "device", strings.HasPrefix(name, "__hip_") && !inCUDA:
		w.vendor = ast.HIP
	}
	return w
}

func (p *pass) wordOf(name string) *word {
	if w := p.Tokens.Find(name); w != 0 {
		return p.words[w]
	}
	return lookUp(name, p.To)
}

// counterpart returns a row's name in the target, or "".
func (p *pass) counterpart(row names.Name) string {
	if p.To == ast.HIP {
		return row.HIP
	}
	return row.CUDA
}

// vendorOf returns the dialect that a token shows, if any.
func (p *pass) vendorOf(t token.Token) ast.Dialect {
	if w := p.words[t.Word]; w != nil {
		return w.vendor
	}
	if name := p.Tokens.Words[t.Word]; name != "" && name[0]|0x20 == 'h' && hipMacros[name] != "" {
		return ast.HIP
	}
	return 0
}

// includeVendor returns the dialect whose header a directive includes, if any.
func includeVendor(file *token.File, d token.Directive) ast.Dialect {
	include, ok := file.Include(d)
	if !ok {
		return 0
	}
	_, inCUDA := names.HeaderFromCUDA(include.Path)
	_, inHIP := names.HeaderFromHIP(include.Path)
	switch {
	case inCUDA && !inHIP:
		return ast.CUDA
	case inHIP && !inCUDA:
		return ast.HIP
	}
	return 0
}

// evidence holds, by dialect, the offsets of the names and headers that show it.
type evidence [ast.OpenCL + 1][]ast.Pos

func (e *evidence) within(d ast.Dialect, span ast.Span) bool {
	i, _ := slices.BinarySearch(e[d], span.Start)
	return i < len(e[d]) && e[d][i] < span.End
}

func (e *evidence) votes() (votes [ast.OpenCL + 1]int) {
	for d, marks := range e {
		votes[d] = len(marks)
	}
	return votes
}

func (p *pass) evidence(counts func(ast.Pos) bool) *evidence {
	var e evidence
	p.eachWord(func(w token.Word, text string) bool {
		return p.vendorOf(token.Token{Word: w}) != 0 && !p.Info.Declares(text)
	}, func(i int) {
		if t := p.Tokens.Tokens[i]; counts(t.Start) {
			e[p.vendorOf(t)] = append(e[p.vendorOf(t)], t.Start)
		}
	})
	for _, d := range p.Tokens.Directives {
		if vendor := includeVendor(p.Tokens, d); vendor != 0 && p.Included[d.Start] == nil && counts(d.Start) {
			e[vendor] = append(e[vendor], d.Start)
		}
	}
	for _, marks := range e {
		slices.Sort(marks)
	}
	return &e
}

// detect tells CUDA from HIP by what the file uses outside vendors' branches, then
// by its includes, then by its extension.
func (p *pass) detect() ast.Dialect {
	votes := p.evidence(func(pos ast.Pos) bool { return !p.frozen.has(pos) && !p.native.has(pos) }).votes()
	// A header may be translated before the file that includes it, so only the source's dialect counts there.
	if votes[ast.CUDA]+votes[ast.HIP] == 0 && dialect.OfPath(p.Path) == p.To &&
		slices.ContainsFunc(p.Headers, func(h *unit.Header) bool { return DialectOfIncludes(h.Tokens) == p.source() }) {
		return p.source()
	}
	switch {
	case votes[p.To] > votes[p.source()]:
		return p.To
	case votes[p.source()] > 0 || dialect.OfPath(p.Path) != p.To:
		return p.source()
	case p.To == ast.CUDA && p.Sibling != nil && p.Sibling() == ast.HIP:
		// HIP programs often keep the extension .cu.
		return ast.HIP
	}
	return p.To
}

// detectVendor is detect where neither CUDA nor HIP is the target.
func (p *pass) detectVendor() ast.Dialect {
	var portable spans
	if dialect.OfPath(p.Path) != 0 {
		portable = compilerTests(p.Tokens)
	}
	votes := p.evidence(func(pos ast.Pos) bool { return !portable.has(pos) }).votes()
	if votes[ast.HIP] > votes[ast.CUDA] || votes[ast.HIP] == votes[ast.CUDA] && p.isAmongHIP() {
		return ast.HIP
	}
	return ast.CUDA
}

func (p *pass) isAmongHIP() bool {
	return dialect.OfPath(p.Path) == ast.HIP || p.Sibling != nil && p.Sibling() == ast.HIP ||
		slices.ContainsFunc(p.Headers, func(h *unit.Header) bool { return DialectOfIncludes(h.Tokens) == ast.HIP })
}

// compilerTests returns the conditionals that ask which compiler reads them, and so show no dialect.
func compilerTests(file *token.File) spans {
	namesCompiler := func(t token.Token) bool {
		m, known := vendorMacro(file.Words[t.Word])
		return known && !m.device && m.number == ""
	}
	var found []ast.Span
	for _, c := range file.Conditionals() {
		if slices.ContainsFunc(c.Branches, func(b *token.Branch) bool { return slices.ContainsFunc(file.Operands(b.Directive), namesCompiler) }) {
			found = append(found, between(c.Branches[0].Directive.Start, c.Branches[len(c.Branches)-1].Body.End))
		}
	}
	return merged(found)
}

var (
	cudaWords   = strings.Fields("__global__ __device__ __shared__ threadIdx")
	openCLWords = strings.Fields("__kernel __global __local __constant get_global_id get_local_id CLK_LOCAL_MEM_FENCE")
)

// isOpenCL tells OpenCL C by its extension, or by its keywords in a file that has none of CUDA's.
func isOpenCL(path string, file *token.File) bool {
	has := func(word string) bool { return file.Find(word) != 0 }
	if d := dialect.OfPath(path); d != 0 && d != ast.OpenCL || slices.ContainsFunc(cudaWords, has) && d == 0 {
		return false
	} else if d == ast.OpenCL {
		return true
	}
	// Host code may hold kernels in a macro that makes a string of them.
	return slices.ContainsFunc(openCLWords, has) && !has("clCreateProgramWithSource") && !has("cl_program")
}

// DialectOfIncludes returns the one dialect whose headers a file includes under any compiler, or 0.
func DialectOfIncludes(file *token.File) ast.Dialect {
	var seen []ast.Dialect
	portable := compilerTests(file)
	for _, d := range file.Directives {
		if vendor := includeVendor(file, d); vendor != 0 && !slices.Contains(seen, vendor) && !portable.has(d.Start) {
			seen = append(seen, vendor)
		}
	}
	if len(seen) != 1 {
		return 0
	}
	return seen[0]
}
