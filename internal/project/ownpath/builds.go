package ownpath

import (
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/lazy"
)

// A build is what a build file says about the two vendors.
type build struct {
	path string
	// compilesHIP is set if it uses HIP's compiler or package, and namesHIP if it only speaks of HIP.
	compilesHIP, namesHIP, hipifies bool
	// standsAlone is set if it is a project by itself that is written for CUDA.
	standsAlone, usesCUDA bool
	// defines holds the macros that it sets in branches for HIP, and forced the operands of -include.
	defines, forced []string
	// words holds its words and paths. The value is false for one that only branches for CUDA have.
	words map[string]bool
}

var (
	hipToolchain = lazy.Regexp(`\bhipcc\b|(?i:\b(enable_language|find_package|dependency)\s*\(\s*'?hip\b|\bhip_add_(executable|library)\b|` +
		`\bproject\s*\(.*\sHIP[\s)]|\bLANGUAGES?\s.*\bHIP\b|-x ?hip\b|\bhip::(device|host)\b|-lamdhip64\b)|\bCMAKE_HIP_(ARCHITECTURES|COMPILER|FLAGS)`)
	cudaToolchain = lazy.Regexp(`\bnvcc\b|(?i:\b(enable_language|find_package)\s*\(\s*cuda|\bproject\s*\(.*\sCUDA[\s)]|\bLANGUAGES\s.*\bCUDA\b)`)
	hipifyStep    = lazy.Regexp(`(?i)hipify|\bhipconvertinplace`)
	hipWord       = lazy.Regexp(`(?i)(^|[^a-z])(hip|hipcc|hipblas|rocm|amd|amdgpu)($|[^a-z0-9])`)
	cudaWord      = lazy.Regexp(`(?i)cuda|nvidia|nvcc`)
	messageLine   = lazy.Regexp(`(?i)^\s*(@?echo\b|message\s*\(|\$\((error|warning|info)\b|print\s*\()`)
	branchLine    = lazy.Regexp(`(?i)^\s*(else\s*if(n?eq|n?def)?|elif|if(n?eq|n?def)?|else|endif)\b(.*)`)
	negation      = lazy.Regexp(`(?i)\bifn(eq|def)\b|\bnot\b|!=|,\s*(0|off|no|false)?\s*\)\s*$`)
	defineFlag    = lazy.Regexp(`(?:^|[\s"'(=])-D(\w+(?:=\w+)?)`)
	defineCommand = lazy.Regexp(`(?i)compile_definitions\s*\(([^)]*)`)
	forcedFlag    = lazy.Regexp(`-include[\s"';]*([^\s"')>]*(?:\)[^\s"')>]+)?)`)
	variable      = lazy.Regexp(`\$[({][\w.-]+[)}]`)
	pathWord      = lazy.Regexp(`[\w.+*%/\x{80}-\x{10ffff}-]+`)
	projectLine   = lazy.Regexp(`(?i)^\s*project\s*\(`)
)

func readBuild(name, text string) *build {
	b := &build{path: name, words: map[string]bool{}}
	isCMake, isProject := strings.Contains(strings.ToLower(path.Base(name)), "cmake"), false
	isForHIP := hipWord().MatchString(path.Base(name))
	var open branches
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		if messageLine().MatchString(code) {
			continue
		}
		// Python's branches have no last line.
		if m := branchLine().FindStringSubmatch(code); m != nil && path.Ext(name) != ".py" {
			open = open.after(strings.ToLower(m[1]), code)
		}
		// The patterns are slow, and most lines have none of the words that they need.
		lower := strings.ToLower(code)
		has := func(word string) bool { return strings.Contains(lower, word) }
		if has("hip") {
			b.compilesHIP, b.hipifies = b.compilesHIP || hipToolchain().MatchString(code), b.hipifies || hipifyStep().MatchString(code)
		}
		namesHIP := (has("hip") || has("rocm") || has("amd")) && hipWord().MatchString(code)
		b.namesHIP, b.usesCUDA = b.namesHIP || namesHIP, b.usesCUDA || (has("cuda") || has("nvcc")) && cudaToolchain().MatchString(code)
		isProject = isProject || projectLine().MatchString(code)
		for _, word := range pathWord().FindAllString(variable().ReplaceAllString(code, ""), -1) {
			b.words[word] = b.words[word] || !open.areFor(ast.CUDA)
		}
		if !open.areFor(ast.CUDA) {
			b.readFlags(code, open.areFor(ast.HIP) || namesHIP || isForHIP)
		}
	}
	b.standsAlone = b.usesCUDA && !b.namesHIP && (isProject || !isCMake)
	return b
}

func (b *build) readFlags(code string, isForHIP bool) {
	for _, m := range forcedFlag().FindAllStringSubmatch(code, -1) {
		b.forced = append(b.forced, path.Base(m[1]))
	}
	if !isForHIP {
		return
	}
	for _, m := range defineFlag().FindAllStringSubmatch(code, -1) {
		b.defines = append(b.defines, m[1])
	}
	if m := defineCommand().FindStringSubmatch(code); m != nil {
		b.defines = append(b.defines, slices.DeleteFunc(strings.Fields(m[1]), func(word string) bool { return !strings.Contains(word, "_") || strings.ContainsAny(word, `$"-`) })...)
	}
}

// A branch is the open one of a conditional: whom it is for, and whether an earlier one has taken HIP.
type branch struct {
	side     ast.Dialect
	hipIsOut bool
}

type branches []branch

func (open branches) areFor(d ast.Dialect) bool {
	return slices.ContainsFunc(open, func(b branch) bool { return b.side == d })
}

// after returns the branches that are open after a line with a conditional's keyword.
func (open branches) after(keyword, code string) branches {
	if strings.HasPrefix(keyword, "if") {
		open = append(open, branch{})
	}
	last := len(open) - 1
	if last < 0 {
		return open
	} else if keyword == "endif" {
		return open[:last]
	}
	b := &open[last]
	b.hipIsOut = b.hipIsOut || b.side == ast.HIP
	hip, cuda, isNegated := hipWord().MatchString(code), cudaWord().MatchString(code), len(negation().FindAllString(code, -1))%2 == 1
	switch {
	case b.hipIsOut:
		b.side = ast.CUDA
	case keyword == "else", hip == cuda, cuda && isNegated:
		b.side = 0
	case hip && !isNegated:
		b.side = ast.HIP
	default:
		b.side = ast.CUDA
	}
	return open
}

// names reports whether the build has a path that leads to a file or folder, and whether a build for HIP may read that path.
func (b *build) names(file string) (named, forHIP bool) {
	for word, isRead := range b.words {
		if path.Join(path.Dir(b.path), word) == file || strings.Contains(word, "/") && path.Clean("./"+word) == file {
			named, forHIP = true, forHIP || isRead
		}
	}
	return named, forHIP
}

// folders returns those that the build's paths may lead into.
func (b *build) folders() (all []string) {
	for word, isRead := range b.words {
		if isRead && strings.Contains(word, "/") {
			full := path.Join(path.Dir(b.path), word)
			all = append(all, full, path.Dir(full), path.Dir(path.Clean("./"+word)))
		}
	}
	return all
}

// startsPart reports whether a build file is one that a build of its folder starts from.
func startsPart(name string) bool {
	base := strings.ToLower(path.Base(name))
	return slices.Contains([]string{"cmakelists.txt", "gnumakefile", "setup.py", "meson.build", "build", "build.bazel"}, base) || strings.HasPrefix(base, "makefile")
}
