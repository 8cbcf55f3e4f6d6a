package buildfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
)

// A word is one argument of a command, as a build file spells it.
type word struct {
	span
	// separator parts the words that are put in its place.
	separator string
	// forGPU is set if it goes to the GPU compiler, and to no other program.
	forGPU bool
	// pair, if set, is the format that keeps a flag and its value together where CMake drops repeated options.
	pair string
}

// spell returns flags as they are written in the word's place.
func (w word) spell(flags string) string {
	var items []string
	for rest := strings.Split(flags, " "); len(rest) > 0; rest = rest[1:] {
		if item := rest[0]; w.pair != "" && isSideFlag(item) && len(rest) > 1 {
			items, rest = append(items, fmt.Sprintf(w.pair, item, rest[1])), rest[1:]
		} else {
			items = append(items, item)
		}
	}
	return strings.Join(items, w.separator)
}

// A flagSpelling is one way to write a row's flag.
type flagSpelling struct {
	row         row
	name, value string
	// further holds the words after the value, if several flags together are the spelling.
	further []string
	// isPrefix is set if the value follows the name at once, and onlyApart if it must be the next word.
	isPrefix, onlyApart, ambiguous bool
}

// flagKey is a flag's dashes and first letter.
func flagKey(text string) string {
	return text[:min(len(text), len(text)-len(strings.TrimLeft(text, "-"))+1)]
}

// flagSpellings returns a column's spellings by flagKey.
func flagSpellings(column string) map[string][]flagSpelling {
	all := map[string][]flagSpelling{}
	for _, r := range flagTable() {
		for _, text := range r.spellings(column) {
			if text[0] == '!' {
				continue
			}
			s := flagSpelling{row: r}
			if parts := strings.Split(text, " "); len(parts) > 2 {
				text, s.further = parts[0]+" "+parts[1], parts[2:]
			}
			s.name, s.ambiguous = strings.CutPrefix(text, "?")
			if cut := strings.IndexAny(s.name, "= "); strings.HasSuffix(s.name, "*") && (cut < 0 || s.name[cut+1:] != "*") {
				s.name, s.value, s.isPrefix = strings.TrimSuffix(s.name, "*"), "*", true
			} else if cut >= 0 {
				s.name, s.value, s.onlyApart = s.name[:cut], s.name[cut+1:], s.name[cut:] == " *"
			}
			all[flagKey(s.name)] = append(all[flagKey(s.name)], s)
		}
	}
	return all
}

// A flag is a use of one in a build file.
type flag struct {
	flagSpelling
	// words holds the flag, and its value if that stands apart.
	words []word
	value span
}

func (g flag) role() string { return g.row["role"] }

func (g flag) whole() span { return span{g.words[0].start, g.words[len(g.words)-1].end} }

// findFlags returns the flags of the source's compiler that are among some words.
func (r *route) findFlags(f *file, words []word) (found []flag) {
	for i := 0; i < len(words); i++ {
		if r.to.isClang && isSideFlag(f.at(words[i].span)) {
			i++ // what follows is translated already
			continue
		}
		for _, s := range r.flags[flagKey(f.at(words[i].span))] {
			// All C++ that sees OpenCL's runtime needs its standard.
			if g, ok := s.match(f, words[i:]); ok && (!s.ambiguous || words[i].forGPU || r.isPlainlyArch(f, g) || r.to.isHost && isOldStandard(f.at(g.whole()))) {
				found, i = append(found, g), i+len(g.words)-1
				break
			}
		}
	}
	// Under -G nvcc does not optimise kernels either.
	if slices.ContainsFunc(found, func(g flag) bool { return g.role() == "debug" }) {
		return slices.DeleteFunc(found, func(g flag) bool { return g.role() == "sides" && g.name == "-O0" })
	}
	return found
}

// isPlainlyArch tells nvcc's -arch from that of Apple's compilers.
func (r *route) isPlainlyArch(f *file, g flag) bool {
	return g.role() == "arch" && (len(g.words) == 1 && g.name == "-arch" || r.from.archName().MatchString(f.at(g.value)))
}

func (s flagSpelling) match(f *file, words []word) (flag, bool) {
	first := words[0]
	rest, ok := strings.CutPrefix(f.at(first.span), s.name)
	if rest == `\` && isSideFlag(s.name) {
		rest = "" // CMake's escape for the blank that follows
	}
	g := flag{flagSpelling: s, words: words[:1], value: span{first.end - len(rest), first.end}}
	switch {
	case !ok, s.isPrefix:
		return g, ok
	case s.value == "":
		return g, rest == ""
	case rest == "" && len(words) > 1:
		g.words, g.value = words[:2], words[1].span
	case strings.HasPrefix(rest, "=") && !s.onlyApart:
		g.value.start++
	case rest != "":
		return g, false
	}
	if n := len(g.words) + len(s.further); n > len(words) || !slices.EqualFunc(words[len(g.words):n], s.further, func(w word, text string) bool { return f.at(w.span) == text }) {
		return g, false
	}
	g.words = words[:len(g.words)+len(s.further)]
	return g, s.value == "*" || s.value == strings.Trim(f.at(g.value), `"'\`)
}

func (f *file) drop(words []word) {
	for _, w := range words {
		f.remove(w.span)
	}
}

// rewrite puts text in the place of a flag and its value.
func (f *file) rewrite(g flag, text string) {
	f.replace(g.words[0].span, g.words[0].spell(text))
	f.drop(g.words[1:])
	for _, w := range g.words[1:] {
		if strings.HasSuffix(f.text[:w.start], ";SHELL:") {
			f.remove(span{w.start - len("SHELL:"), w.start})
		}
	}
}

// rename puts text in the place of what comes before a flag's value.
func (f *file) rename(g flag, text string) {
	head := span{g.words[0].start, g.value.start}
	switch {
	case f.at(head) == text:
	case len(g.words) == 1:
		f.replace(head, strings.ReplaceAll(text, " ", g.words[0].separator))
	case strings.HasSuffix(text, " "):
		f.replace(g.words[0].span, strings.TrimSpace(text))
	default:
		f.remove(g.words[0].span)
		f.insert(g.value.start, text)
	}
}

// translateFlag edits a flag of any role but arch.
func (r *route) translateFlag(f *file, g flag) {
	target, caveat := g.row.written(r.to.column), g.row[r.to.column+" caveat"]
	spelled := f.at(g.words[0].span)
	for _, w := range g.words[1:] {
		spelled += " " + f.at(w.span)
	}
	switch prefix, carriesValue := strings.CutSuffix(target, "*"); {
	case g.role() == "manual", g.role() == "device link" && target == "":
		f.unported(g.whole(), "%s has no `%s`%s", r.to.compiler, spelled, strings.TrimSuffix("; "+caveat, "; "))
		return
	case target == "":
		if f.drop(g.words); g.role() == "tuning" && !changesNothing().MatchString(spelled) {
			f.warn(report.BuildFlag, g.whole(), "`%s` is dropped, since %s has no such flag", spelled, r.to.compiler)
		} else if caveat != "" {
			f.warn(report.BuildFlag, g.whole(), "`%s` is dropped: %s", spelled, caveat)
			if strings.Contains(spelled, "Werror") {
				f.advise("add -Werror once the port builds without warnings")
			}
		}
		return
	case r.raisesStandard(spelled):
		f.rewrite(g, r.to.standard)
	case r.to.isHost && isOldStandard(spelled) && strings.Contains(spelled, "gnu"):
		f.rewrite(g, strings.Replace(r.to.standard, "c++", "gnu++", 1))
	case r.to.isHost && isOldStandard(spelled):
		f.rewrite(g, r.to.standard)
	case g.role() == "sides":
		target = prefix + spelled
		f.rewrite(g, target)
	case g.role() == "host" && r.to.forward == "" && r.from.forward == "":
	case g.role() == "host" && r.to.forward == "":
		r.unwrapHostFlags(f, g)
	case g.role() == "host":
		f.insert(g.words[0].start, prefix)
		if strings.Contains(spelled, ",") {
			f.manual(g.whole(), "%s splits `%s` at its commas", r.to.compiler, spelled)
		}
	case g.role() == "linker" && len(g.words) > 1 && !strings.Contains(f.at(g.value), ","):
		f.replace(g.words[0].span, "-Xlinker")
	case carriesValue && g.value.start < g.value.end:
		f.rename(g, prefix)
	case !carriesValue:
		f.rewrite(g, target)
	}
	if caveat != "" {
		f.warn(report.BuildFlag, g.whole(), "`%s` becomes `%s`: %s", spelled, target, caveat)
	}
}

var (
	// changesNothing matches a tuning flag with a value that is the default, or that only asks for messages.
	changesNothing = lazy.Regexp(`^--?(maxrregcount[= ]0|(Xptxas|ptxas-options)[= ]([\\"']*(-O3|-v|--?warn-[\w-]+|--?suppress-[\w-]+)[\\"',]*)+)$`)
	quotedValue    = lazy.Regexp(`^(\\?["'])+|(\\?["'])+$`)
	// hostComma finds the commas in a list of flags. Those within references and after a backslash part nothing.
	hostComma = lazy.Regexp(`\$[({<][^)}>]*|\\+,|,+`)
)

// unwrapHostFlags turns -Xcompiler -Wall,-fPIC into -Wall -fPIC.
func (r *route) unwrapHostFlags(f *file, g flag) {
	if g.value.start == g.value.end || r.dropsHostFlag(f, g.value) {
		f.drop(g.words)
		return
	}
	f.rename(g, "")
	list := g.value
	if quotes := f.matches(list, quotedValue); len(quotes) == 2 {
		f.replace(quotes[0][0], "")
		f.replace(quotes[1][0], "")
		list = span{quotes[0][0].end, quotes[1][0].start}
	}
	last := g.words[len(g.words)-1]
	f.splitHostFlags(list, last.separator)
	for _, item := range f.matches(list, listedFlag) {
		if prefix := r.sidePrefix(f.at(item[1])); prefix != "" {
			f.replace(item[1], last.spell(prefix+f.at(item[1])))
		} else if r.dropsHostFlag(f, item[1]) {
			f.replace(item[1], "")
		}
	}
}

// dropsHostFlag reports whether a flag that was for GCC must go, and says so. Under -Werror, clang stops at warnings that GCC never gave.
func (r *route) dropsHostFlag(f *file, at span) bool {
	drops := r.to.refusedFlags != nil && r.to.refusedFlags().MatchString(f.at(at))
	if drops {
		f.warn(report.BuildFlag, at, "`%s` is dropped, since it was for the host's compiler and would stop %s", f.at(at), r.to.compiler)
		if f.at(at) == "-Werror" {
			f.advise("put it back once the port builds without warnings")
		}
	}
	return drops
}

func (f *file) splitHostFlags(list span, separator string) {
	for _, m := range f.matches(list, hostComma) {
		switch comma := m[0]; {
		case f.text[comma.start] == '\\':
			f.replace(comma, ",")
		case f.text[comma.start] == '$', strings.Contains(f.text[list.start:comma.end], "-Wl,"):
		case comma.start == list.start, comma.end == list.end:
			f.replace(comma, "")
		default:
			f.replace(comma, separator)
		}
	}
}

// translateLinkFlag edits a word if it is -l with one of the source's libraries.
func (r *route) translateLinkFlag(f *file, w word) {
	if name, ok := strings.CutPrefix(f.at(w.span), "-l"); ok {
		r.translateLibrary(f, w.span, library(r.from.column, name), "-l")
	}
}

func (r *route) translateLibrary(f *file, s span, found row, prefix string) {
	switch name := found.written(r.to.column); {
	case found == nil:
	case name != "":
		f.replace(s, prefix+name)
	case found["role"] == "implied":
		f.remove(s)
	default:
		r.lacksLibrary(f, s)
	}
}

func (r *route) lacksLibrary(f *file, s span) {
	f.unported(s, "%s has no library that stands in for `%s`", r.to.name, f.at(s))
}

// libraryName is for places that must name some library. The runtime stands in for one that is part of it.
func (r *route) libraryName(found row) string {
	if found["role"] == "implied" {
		found = libraryTable()[0]
	}
	return found.written(r.to.column)
}
