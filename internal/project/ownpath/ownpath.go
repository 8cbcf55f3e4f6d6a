package ownpath

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/survey"
)

// A Tree is the files under Root, by their slash paths from it.
type Tree struct {
	Root            string
	Sources, Builds []string
	// Ported holds the build files whose HIP is kernport's work, and so no sign of an own path.
	Ported map[string]bool
	// Read returns a file's text.
	Read func(name string) []byte
	// IncludeDirs and Defines are the user's -I and -D.
	IncludeDirs, Defines []string
}

// A Path is a folder that builds for HIP as it is.
type Path struct {
	// Folder is "." for the whole tree.
	Folder string
	// Sign is the build file or folder that shows it. It is empty if the tree has no build.
	Sign string
}

// A Gap is the first thing in a unit or its includes that its own path lacks.
type Gap struct {
	Unit, File string
	ast.Span
	// IsTranslated is set if the unit is, under its old name. IsShared is set if the unit is
	// ported, and the file is not, since the own path runs hipify on it.
	IsTranslated, IsShared bool
}

// Found is what a migration must know of a tree's own paths.
type Found struct {
	Paths []Path
	// Left holds the sources and build files that stay as they are, and KeepName the other sources that those builds name.
	Left, KeepName map[string]bool
	Gaps           []Gap
}

type finder struct {
	Tree
	root     string
	survey   *survey.Survey
	parts    []*part
	byFolder map[string]*part
	twins    map[string]string
	shown    map[string][ast.OpenCL + 1]bool
}

// Find looks for the own paths of a tree that goes from CUDA to HIP.
func Find(tree Tree) Found {
	f := &finder{Tree: tree, shown: map[string][ast.OpenCL + 1]bool{}}
	var builds []*build
	for _, name := range tree.Builds {
		text := string(tree.Read(name))
		b := readBuild(name, text)
		// A switch that kernport wrote is no own path. PyTorch's hipify knows nothing of meaning, so an extension is mended whatever its setup.py says.
		if tree.Ported[name] || strings.Contains(text, support.Folder+"/") || strings.Contains(text, "cpp_extension") {
			b.compilesHIP, b.namesHIP, b.hipifies = false, false, false
		}
		builds = append(builds, b)
	}
	f.twins = f.findTwinFolders()
	if builds != nil && len(f.twins) == 0 && !slices.ContainsFunc(builds, func(b *build) bool { return b.compilesHIP }) {
		return Found{}
	}
	f.startSurvey()
	f.divide(builds)
	f.findRoutes()
	for _, p := range f.parts {
		f.judge(p)
	}
	f.settleNeutralParts()
	if !slices.ContainsFunc(f.parts, (*part).isLeft) {
		return Found{}
	}
	return f.found()
}

func (f *finder) startSurvey() {
	f.root, _ = filepath.Abs(f.Root) // the tree has been walked from there
	var paths []string
	for _, name := range f.Sources {
		paths = append(paths, f.absolute(name))
	}
	loader := unit.NewLoader(unit.Search{Dirs: f.IncludeDirs, Defines: f.Defines, Inputs: paths, IsToolkit: names.IsToolkitHeader, IsSupport: support.IsHeader})
	var inputs []survey.Input
	for _, name := range paths {
		inputs = append(inputs, survey.Input{Path: name, Loader: loader})
	}
	f.survey = survey.New(inputs, ast.HIP)
}

func (f *finder) absolute(name string) string { return filepath.Join(f.root, filepath.FromSlash(name)) }

func (f *finder) relative(name string) string {
	relative, _ := filepath.Rel(f.root, name) // both are absolute
	return filepath.ToSlash(relative)
}

func (f *finder) includes(name string) (all []string) {
	for _, header := range f.survey.Includes(f.absolute(name)) {
		all = append(all, f.relative(header))
	}
	return all
}

func isUnit(name string) bool {
	return slices.Contains([]string{".cu", ".hip", ".c", ".cc", ".cpp", ".cxx", ".c++"}, strings.ToLower(path.Ext(name)))
}

// shows reports whether a file has a vendor's names or headers, in any branch. Kernels in a .cu file with neither are CUDA's.
func (f *finder) shows(name string, d ast.Dialect) bool {
	shown, known := f.shown[name]
	if !known {
		file := token.Abridge(string(f.Read(name)), token.Detail{})
		for _, word := range file.Words {
			shown[names.Vendor(word)] = true
		}
		for _, directive := range file.Directives {
			shown[survey.IncludeVendor(file, directive)] = true
		}
		shown[ast.CUDA] = shown[ast.CUDA] || !shown[ast.HIP] && strings.HasPrefix(path.Ext(name), ".cu")
		f.shown[name] = shown
	}
	return shown[d]
}

func (f *finder) usesCUDA(name string) bool {
	isCUDA := func(name string) bool { return f.shows(name, ast.CUDA) }
	return isCUDA(name) || slices.ContainsFunc(f.includes(name), isCUDA)
}

// entries returns the files of a part that are compiled or, if it has only headers, those that none of the others includes.
func (f *finder) entries(p *part) []string {
	included := map[string]bool{}
	for _, name := range p.sources {
		for _, header := range f.includes(name) {
			included[header] = true
		}
	}
	all := slices.DeleteFunc(slices.Clone(p.sources), func(name string) bool { return included[name] || !f.usesCUDA(name) })
	if slices.ContainsFunc(all, isUnit) {
		return slices.DeleteFunc(all, func(name string) bool { return !isUnit(name) })
	}
	return all
}

// judge finds which of a part's units work for HIP, and what that makes of the part.
func (f *finder) judge(p *part) {
	p.gaps = map[string]survey.Gap{}
	hasBuild, flags, isHipified := f.Builds != nil, f.ownBuild(p), p.isHipified()
	if !hasBuild && len(f.twins) == 0 && !f.survey.KnowsTarget() {
		return
	}
	for _, name := range f.entries(p) {
		twin := f.twinFolderOf(name)
		if twin != "" && (!hasBuild || f.byFolder[twin].isBuilt()) || isHipified || p.routes != nil && f.hasTwinFile(name, p) {
			p.covered = append(p.covered, name)
			continue
		} else if hasBuild && p.routes == nil {
			p.state = ported
			return
		}
		switch c := f.survey.Coverage(f.absolute(name), flags); {
		case !hasBuild && (c.Gaps != nil || c.Switches != nil || !c.UsesHIP):
			// With no build, nothing turns a switch on, and a header alone shows little.
			p.state = ported
			return
		case c.Gaps == nil && c.ReadsHIP:
			p.covered, p.switches = append(p.covered, name), append(p.switches, c.Switches...)
		case c.Gaps != nil && !p.isForCUDAAlone(name):
			p.gaps[name] = c.Gaps[0]
		}
	}
	// In a path that is nearly whole, a gap is more often code that its build leaves out in some way that is not seen here.
	switch covered, gaps := len(p.covered), len(p.gaps); {
	case covered+gaps == 0:
	case covered >= 9*gaps:
		p.state = own
	case covered >= gaps:
		p.state = mended
	default:
		p.state = ported
	}
}

// settleNeutralParts leaves those alone that lead to an own path and need no port for it, and those inside one.
func (f *finder) settleNeutralParts() {
	isPorted := func(p *part) bool { return p.state == ported }
	for _, p := range f.parts {
		if p.isLeft() && p.switches != nil && f.isCompiledFromOutside(p) {
			p.state = ported
		}
	}
	for _, p := range f.parts {
		knowsHIP, needsCUDA := p.anyBuild(func(b *build) bool { return b.namesHIP }), p.anyBuild(func(b *build) bool { return b.usesCUDA })
		isTwin := slices.ContainsFunc(slices.Collect(maps.Keys(f.twins)), func(cuda string) bool {
			return f.twins[cuda] == p.folder && f.byFolder[cuda].isLeft()
		})
		isInside := p.parent != nil && p.parent.isLeft() && !p.anyBuild(func(b *build) bool { return b.standsAlone })
		if p.state == neutral && (isTwin || isInside && (p.routes != nil || !p.anyBelow(isPorted)) || p.anyBelow((*part).isLeft) && (knowsHIP || !needsCUDA && !p.anyBelow(isPorted))) {
			p.state = own
		}
	}
}

// isCompiledFromOutside reports whether a build that is ported names a part's units itself, and so sets none of their switches.
func (f *finder) isCompiledFromOutside(p *part) bool {
	return slices.ContainsFunc(p.parent.buildsAround(), func(b *build) bool {
		return b.standsAlone && slices.ContainsFunc(p.covered, func(name string) bool {
			named, _ := b.names(name)
			byPattern, _ := b.names(path.Dir(name) + "/*" + path.Ext(name))
			return named || byPattern
		})
	})
}

func (f *finder) found() Found {
	found := Found{Left: map[string]bool{}, KeepName: map[string]bool{}}
	// ofLeft holds the headers of the units that are left alone, and ofOthers another unit that includes a header.
	ofLeft, ofOthers := map[string]bool{}, map[string]string{}
	for _, p := range f.parts {
		for _, b := range p.builds {
			found.Left[b.path] = p.isLeft()
		}
		for _, name := range p.sources {
			gap, hasGap := p.gaps[name]
			found.Left[name], found.KeepName[name] = p.state == own || p.state == mended && !hasGap, p.isLeft()
			if hasGap && p.isLeft() {
				found.Gaps = append(found.Gaps, Gap{name, f.relative(gap.Path), gap.Span, p.state == mended, false})
			}
			for _, header := range f.includes(name) {
				if isUnit(name) && found.Left[name] {
					ofLeft[header] = true
				} else if isUnit(name) {
					ofOthers[header] = name
				}
			}
		}
	}
	for _, name := range f.Sources {
		p := f.partOf(name)
		// A header that both include stays if it works by itself. Otherwise its translation suits both.
		if user := ofOthers[name]; user != "" && (found.Left[name] || ofLeft[name]) {
			c := f.survey.Coverage(f.absolute(name), f.ownBuild(p))
			works := c.Gaps == nil && c.ReadsHIP || ofLeft[name] && !f.shows(name, ast.CUDA)
			// hipify writes to another folder, from which the paths of support headers would not hold.
			found.Left[name] = works || p.isLeft() && p.isHipified()
			if i := slices.IndexFunc(c.Gaps, func(gap survey.Gap) bool { return gap.Path == f.absolute(name) }); found.Left[name] && !works && i >= 0 {
				found.Gaps = append(found.Gaps, Gap{Unit: user, File: name, Span: c.Gaps[i].Span, IsShared: true})
			}
		} else if ofLeft[name] {
			found.Left[name] = true
		}
		found.KeepName[name] = (found.KeepName[name] || ofLeft[name]) && !found.Left[name]
	}
	maps.DeleteFunc(found.Left, func(_ string, holds bool) bool { return !holds })
	maps.DeleteFunc(found.KeepName, func(_ string, holds bool) bool { return !holds })
	found.Paths = f.paths(f.parts[0])
	return found
}

// paths returns the widest folders at or below a part in which all is left alone, and the parts with own units above those.
func (f *finder) paths(p *part) (all []Path) {
	isWhole := p.isLeft() && !p.anyBelow(func(p *part) bool { return p.state == ported })
	if sign, found := f.signOf(p, isWhole); found {
		all = []Path{{p.folder, sign}}
	}
	if isWhole {
		return all
	}
	for _, child := range p.children {
		all = append(all, f.paths(child)...)
	}
	return all
}

func (f *finder) signOf(p *part, looksBelow bool) (sign string, found bool) {
	if p.isLeft() && p.covered != nil {
		if p.routes != nil {
			sign = p.routes[0].path
		}
		return cmp.Or(f.twinFolderOf(p.covered[0]), sign), true
	}
	for i := 0; looksBelow && i < len(p.children) && !found; i++ {
		sign, found = f.signOf(p.children[i], true)
	}
	return sign, found
}
