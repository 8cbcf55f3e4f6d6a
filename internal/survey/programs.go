package survey

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/unit"
)

// No build file says which units are linked, so the survey goes by main functions, folders and names.
// A unit with no main belongs with those in the nearest folder around it that has any. If there is one, they are
// one program. If there are several or none, two units are linked where one declares a function that the other defines.

// A member is a unit as a part of a program.
type member struct {
	*node
	isMain bool
	// home is that nearest folder, for a unit with no main.
	home    *folder
	linkage *linkage
}

// A folder lists the units that are in it or below it.
type folder struct{ mains, units []*member }

// spreadWidths gives AMD's width to the units that choose it, and to the rest of their programs.
func spreadWidths(units []*node) map[*node]Warp {
	widths := map[*node]Warp{}
	for _, n := range units {
		if n.knowsOwnPath() && n.findOwnPath(nil).warp.Wavefront {
			widths[n] = n.ownPath.warp
		}
	}
	if len(widths) == 0 || len(widths) == len(units) {
		return widths
	}
	members, folders := sortIntoFolders(units)
	queue := slices.DeleteFunc(members, func(m *member) bool { return !widths[m.node].Wavefront })
	// A function that knows no lanes may serve programs of either width, so it passes none on to its other callers.
	isNeutral := map[*member]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		wide := queue[0]
		for _, other := range wide.neighbours(folders) {
			if widths[other.node].Wavefront && !isNeutral[other] || wide.isMain && other.isMain {
				continue
			}
			switch {
			case wide.isOnlyWith(other) || other.isOnlyWith(wide), !isNeutral[wide] && other.calls(wide):
				isNeutral[other] = false
			case !widths[other.node].Wavefront && wide.calls(other):
				isNeutral[other] = !other.link().usesLanes
			default:
				continue
			}
			widths[other.node], queue = widths[wide.node], append(queue, other)
		}
	}
	for m, neutral := range isNeutral {
		if neutral {
			delete(widths, m.node)
		}
	}
	return widths
}

func foldersAround(path string) (dirs []string) {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

func sortIntoFolders(units []*node) (members []*member, folders map[string]*folder) {
	folders = map[string]*folder{}
	for _, n := range units {
		m := &member{node: n, isMain: n.anyFile(func(n *node) bool { return n.hasMain })}
		members = append(members, m)
		for _, dir := range foldersAround(n.Path) {
			if folders[dir] == nil {
				folders[dir] = &folder{}
			}
			if folders[dir].units = append(folders[dir].units, m); m.isMain {
				folders[dir].mains = append(folders[dir].mains, m)
			}
		}
	}
	for _, m := range members {
		for _, dir := range foldersAround(m.Path) {
			if m.home = folders[dir]; m.home.mains != nil {
				break
			}
		}
	}
	return members, folders
}

// neighbours returns the units that may be linked with one: those in its home, and those whose home it is in.
func (m *member) neighbours(folders map[string]*folder) (near []*member) {
	if !m.isMain {
		near = slices.Clone(m.home.units)
	}
	for _, dir := range foldersAround(m.Path) {
		for _, other := range folders[dir].units {
			if !other.isMain && other.home == folders[dir] {
				near = append(near, other)
			}
		}
	}
	return near
}

func (m *member) isOnlyWith(main *member) bool {
	return !m.isMain && len(m.home.mains) == 1 && m.home.mains[0] == main
}

// A linkage holds the functions with external linkage that a unit defines, and those that it only declares.
type linkage struct {
	defines, declares map[string]bool
	usesLanes         bool
}

func (m *member) calls(other *member) bool {
	for name := range m.link().declares {
		if other.link().defines[name] {
			return true
		}
	}
	return false
}

func (m *member) link() *linkage {
	if m.linkage != nil {
		return m.linkage
	}
	m.linkage = &linkage{defines: map[string]bool{}, declares: map[string]bool{}}
	m.load(func(u *unit.Unit) {
		self := m.Loader.Read(m.Path)
		if self == nil {
			return
		}
		for _, h := range append(slices.Clone(u.Headers), self) {
			m.linkage.note(h)
		}
	})
	for name := range m.linkage.defines {
		delete(m.linkage.declares, name)
	}
	return m.linkage
}

func (l *linkage) note(h *unit.Header) {
	l.usesLanes = l.usesLanes || slices.ContainsFunc(h.Tokens.Words, func(word string) bool {
		return strings.HasSuffix(word, "arpSize") || strings.HasSuffix(word, "WARP_SIZE") || strings.HasPrefix(word, "__shfl") ||
			strings.HasPrefix(word, "__") && strings.HasSuffix(word, "_sync")
	})
	for _, f := range h.Outline(ast.CUDA).Members {
		switch {
		case f.Kind != sema.Func || f.IsGlobal() && sema.HasKeyword(f.Specs, "static"):
		case f.IsDefinition():
			l.defines[kept(f.Name)] = true
		default:
			l.declares[kept(f.Name)] = true
		}
	}
}
