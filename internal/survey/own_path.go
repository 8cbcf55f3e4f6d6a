package survey

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/unit"
)

// An ownPath is what a unit and its includes do for the target by hand, as builds with no flags show it.
type ownPath struct {
	// switches holds the user's macros that the output defines, so that the path is taken.
	switches []string
	// output is the build of the translation, and original that of the source by its own compiler.
	output, original build
	warp             Warp
}

func (n *node) knowsOwnPath() bool {
	n.knowsOnce.Do(func() { n.anyKnowsTarget = n.anyFile(func(n *node) bool { return n.knowsTarget }) })
	return n.anyKnowsTarget
}

func (n *node) findOwnPath(atHand *unit.Unit) *ownPath {
	n.ownPathOnce.Do(func() {
		n.lend(atHand, func(u *unit.Unit) {
			own, marks := &n.ownPath, newMarks(u)
			own.switches = neededSwitches(u, marks, n.target)
			own.output = command{dialect: n.target, translated: true, switches: own.switches}.run(u)
			own.original = command{dialect: otherVendor(n.target)}.run(u)
			if n.target == ast.HIP {
				own.findWarp(u, marks)
			}
		})
	})
	return &n.ownPath
}

// Switches returns the user's macros, such as USE_ROCM, that choose the program's own path for the target.
// A file that tests one must define it.
func (v *View) Switches() (switches []string) {
	for _, n := range v.readers() {
		if n.knowsOwnPath() {
			switches = append(switches, n.findOwnPath(v.file).switches...)
		}
	}
	slices.Sort(switches)
	return slices.Compact(switches)
}

// IsBuilt reports whether a build of the output with no further flags may read a place in the file or in an include.
func (v *View) IsBuilt(path string, pos ast.Pos) bool {
	return slices.ContainsFunc(v.readers(), func(n *node) bool { return n.findOwnPath(v.file).output.reads(path, pos) })
}

// IsForTarget reports whether such a build reads a place, and the source's own compiler never does.
func (v *View) IsForTarget(path string, pos ast.Pos) bool {
	return v.isLeftOutOfSource(path, pos) && v.IsBuilt(path, pos)
}

func (v *View) isLeftOutOfSource(path string, pos ast.Pos) bool {
	return !slices.ContainsFunc(v.readers(), func(n *node) bool { return !n.knowsOwnPath() || n.findOwnPath(v.file).original.reads(path, pos) })
}

// IsTargetHeader reports whether the file is written for the target, and is included only in branches for it.
func (v *View) IsTargetHeader() bool {
	if !v.isLeftOutOfSource(v.file.Absolute, 0) {
		return false
	}
	shown := newMarks(v.file).inFile(source{v.file.Absolute, v.file.Tokens})
	return shown[v.target] || !shown[otherVendor(v.target)] && v.IsBuilt(v.file.Absolute, 0)
}

// IsDead reports whether no build of the output reads a place in the file, whatever flags it has,
// as long as it has the versions and the headers that the output claims.
func (v *View) IsDead(pos ast.Pos) bool {
	return !slices.ContainsFunc(v.readers(), func(n *node) bool {
		n.anyFlagsOnce.Do(func() {
			c := command{dialect: n.target, translated: true, anyFlags: true}
			if n.knowsOwnPath() {
				c.switches = n.findOwnPath(v.file).switches
			}
			n.lend(v.file, func(u *unit.Unit) { n.anyFlags = c.run(u) })
		})
		return n.anyFlags.reads(v.file.Absolute, pos)
	})
}

// kept copies a name out of its file's text, which it would keep alive.
func kept(name string) string { return strings.Clone(name) }
