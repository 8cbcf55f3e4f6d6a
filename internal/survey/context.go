package survey

import (
	"slices"

	"github.com/kernport/kernport/internal/front/unit"
)

// Context returns the files that every unit has read when it includes the file, whose macros and declarations the
// file may therefore use. If only one unit includes it, the opening of that unit is among them.
func (v *View) Context() (headers []*unit.Header) {
	if len(v.inputs) < 2 {
		return nil
	}
	n := v.graph().files[v.file.Absolute]
	if n == nil {
		return nil
	}
	for _, part := range n.context(map[*node][]contextPart{}) {
		var h *unit.Header
		switch {
		case part.node == n:
		case part.end == 0:
			h = part.Loader.Read(part.Path)
		default:
			h = part.Loader.Opening(part.Path, part.end)
		}
		if h != nil {
			headers = append(headers, h)
		}
	}
	return headers
}

// A contextPart is a whole header, or a unit up to an offset.
type contextPart struct {
	*node
	end int
}

func (n *node) context(known map[*node][]contextPart) []contextPart {
	if parts, isKnown := known[n]; isKnown {
		return parts
	}
	// This ends a cycle of includes.
	known[n] = nil
	var common []contextPart
	for i, includer := range n.includedBy {
		inherited, headers := includer.context(known), borrowSet()
		// At most one part is a unit's opening.
		var opening contextPart
		note := func(part contextPart) {
			if part.end != 0 {
				opening = part
			}
			if (part.end != 0 || headers.add(part.node)) && i == 0 {
				common = append(common, part)
			}
		}
		includer.eachBefore(n, note)
		for _, part := range inherited {
			note(part)
		}
		common = slices.DeleteFunc(common, func(part contextPart) bool { return part != opening && (part.end != 0 || !headers.has(part.node)) })
		if headers.release(); len(common) == 0 {
			break
		}
	}
	known[n] = common
	return common
}

// eachBefore visits what a file brings in before it first includes another.
func (n *node) eachBefore(included *node, visit func(contextPart)) {
	i := slices.Index(n.includes, included)
	// A header is shared whole, since it has been read for its units already.
	if n.includedBy != nil {
		visit(contextPart{node: n})
	} else if n.includeOffsets[i] > n.firstDeclaration {
		visit(contextPart{n, n.includeOffsets[i]})
	}
	earlier := &node{includes: n.includes[:i]}
	for _, h := range earlier.closure(func(n *node) []*node { return n.includes })[1:] {
		visit(contextPart{node: h})
	}
}
