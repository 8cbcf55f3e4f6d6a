package survey

import (
	"slices"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
)

// A graph says which files include which, in any branch.
type graph struct {
	// files is by absolute path.
	files map[string]*node
	// units holds the inputs that no file includes, in their order.
	units []*node
}

// A node is an input, or a file that one includes.
type node struct {
	Input
	scanned
	// number counts a graph's nodes from 1.
	number               int
	target               ast.Dialect
	includes, includedBy []*node
	// includeOffsets gives the place of the first directive for each of includes, or 0 if a macro names the file.
	includeOffsets []int

	// The rest is for a unit, and is worked out when first asked for.
	knowsOnce, ownPathOnce, anyFlagsOnce sync.Once
	anyKnowsTarget                       bool
	ownPath                              ownPath
	anyFlags                             build
}

func newGraph(inputs []Input, target ast.Dialect) *graph {
	g := &graph{files: map[string]*node{}}
	add := func(path string, loader *unit.Loader) *node {
		if g.files[path] == nil {
			g.files[path] = &node{Input: Input{path, loader}, scanned: scan(charset.Text(loader.Peek(path)), target), number: len(g.files) + 1, target: target}
		}
		return g.files[path]
	}
	// A header's includes are found by the flags of the unit that includes it.
	linked := map[Input]bool{}
	var link func(n *node, loader *unit.Loader)
	link = func(n *node, loader *unit.Loader) {
		if linked[Input{n.Path, loader}] {
			return
		}
		linked[Input{n.Path, loader}] = true
		for _, include := range n.resolve(loader) {
			header := add(include.path, loader)
			if !slices.Contains(n.includes, header) {
				n.includes, header.includedBy = append(n.includes, header), append(header.includedBy, n)
				n.includeOffsets = append(n.includeOffsets, include.offset)
			}
			link(header, loader)
		}
	}
	for _, in := range inputs {
		g.units = append(g.units, add(in.Loader.Absolute(in.Path), in.Loader))
	}
	for _, n := range g.units {
		link(n, n.Loader)
	}
	g.units = slices.DeleteFunc(g.units, func(n *node) bool { return n.includedBy != nil })
	return g
}

// resolve returns the user's files that a file includes, by absolute path.
func (n *node) resolve(loader *unit.Loader) (found []scannedInclude) {
	for _, include := range n.names {
		if include.path = loader.Resolve(token.Include{Path: include.path, Quoted: include.quoted}, n.Path); include.path != "" {
			found = append(found, include)
		}
	}
	if n.hasComputedInclude {
		Input{n.Path, loader}.load(func(u *unit.Unit) {
			for _, h := range u.Headers {
				found = append(found, scannedInclude{path: h.Path})
			}
		})
	}
	return found
}

// loneNode stands for a unit that is surveyed by itself.
func loneNode(u *unit.Unit, target ast.Dialect) *node {
	n := &node{Input: Input{u.Absolute, u.LoadedBy()}, target: target}
	n.knowsTarget = slices.ContainsFunc(filesOf(u), func(f source) bool { return scan([]byte(f.Source), target).knowsTarget })
	return n
}

// closure returns a node with all that some edges lead to from it.
func (n *node) closure(edges func(*node) []*node) []*node {
	all, seen := []*node{n}, borrowSet()
	defer seen.release()
	seen.add(n)
	for i := 0; i < len(all); i++ {
		for _, next := range edges(all[i]) {
			if seen.add(next) {
				all = append(all, next)
			}
		}
	}
	return all
}

// readers returns the units that include a file, or the file if it is a unit. The node may be nil.
func (n *node) readers() (units []*node) {
	if n == nil {
		return nil
	}
	for _, other := range n.closure(func(n *node) []*node { return n.includedBy }) {
		if other.includedBy == nil {
			units = append(units, other)
		}
	}
	return units
}

// anyFile reports whether a test holds for a unit or for one of its includes.
func (n *node) anyFile(test func(*node) bool) bool {
	return slices.ContainsFunc(n.closure(func(n *node) []*node { return n.includes }), test)
}

// lend gives a function the node's unit. The one at hand, which may be nil, spares reading it again.
func (n *node) lend(atHand *unit.Unit, look func(*unit.Unit)) {
	if atHand != nil && atHand.Absolute == n.Path {
		look(atHand)
	} else {
		n.load(look)
	}
}
