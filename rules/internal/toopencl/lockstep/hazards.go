package lockstep

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
)

// A relation says whether two lanes of a warp can come to one place by two accesses.
type relation uint8

const (
	// Accesses are identical if each lane makes both at one place.
	identical relation = iota
	// They are neighbours if they differ by a distance that lanes can span, as s[t] and s[t + 1].
	neighbours
	unrelated
	apart
)

// An overlap is a relation with its details.
type overlap struct {
	relation
	// distance leads from the first access to the second, if they are neighbours.
	distance index
	// mayBeOtherRow is set if they also differ by what all threads share, as the two halves of a double buffer do.
	mayBeOtherRow bool
	// isOneThread is set if a guard picks the thread whose own place it is.
	isOneThread bool
}

func (s *storage) overlapOf(a, b access) (o overlap) {
	if a.root != b.root && (s.targets[a.root][0] != s.dynamic || s.Info.Placed(a.root.Specs) != s.Info.Placed(b.root.Specs)) {
		return overlap{relation: unrelated, mayBeOtherRow: true}
	}
	// shifts gives how far the second lane is from the first, by the term that counts them.
	shifts, hasOwnRow, ranksDiffer := map[string]int{}, false, false
	for k := range min(len(a.indices), len(b.indices)) {
		i, j := a.indices[k], b.indices[k]
		d := j.minus(i)
		switch {
		case i.member != j.member && i.member != "" && j.member != "", i.array != j.array && i.array != "" && j.array != "" && !a.isVolatile && !b.isVolatile:
			return overlap{relation: apart}
		case d.isUnknown || i.unit != j.unit:
			o.relation = unrelated
			return o
		case !d.has(term.isRank) && d.has(term.isData) && i.has(isLaneRank) && (!i.has(term.isDense) || !d.has(isDenseData)):
			hasOwnRow = true
		case picksOwner(a.guards, d) || picksOwner(b.guards, d):
			o.isOneThread = true
		case staysBelow(a.guards, d) || staysBelow(b.guards, d.negated()) || isPositive(d) && !i.has(term.varies) || isPositive(d.negated()) && !j.has(term.varies):
			return overlap{relation: apart}
		case d.has(term.varies):
			o.relation, ranksDiffer = unrelated, ranksDiffer || d.has(term.isRank)
			o.mayBeOtherRow = o.mayBeOtherRow || d.has(term.isWide)
		case !i.has(term.varies):
			o.mayBeOtherRow = o.mayBeOtherRow || !d.isZero()
		case d.has(term.isNarrow) || d.offset != 0:
			if !s.spans(i, d) || !agrees(shifts, i, d) {
				return overlap{relation: apart}
			}
			o.relation, o.distance, o.mayBeOtherRow = max(o.relation, neighbours), d, o.mayBeOtherRow || d.has(term.isWide)
		default:
			if !agrees(shifts, i, d) {
				return overlap{relation: apart}
			}
			hasOwnRow, o.mayBeOtherRow = hasOwnRow || i.has(isLaneRank), o.mayBeOtherRow || !d.isZero()
		}
	}
	if hasOwnRow && o.relation == unrelated && !ranksDiffer {
		o.relation = identical
	}
	return o
}

func isLaneRank(t term) bool  { return t.isRank() && t.isByLane() }
func isDenseData(t term) bool { return t.isData() && t.factor == 1 }

// isPositive reports whether a difference is a constant above zero, with no more than thread indices added.
func isPositive(d index) bool {
	return d.offset > 0 && !d.has(func(t term) bool { return !t.isRank() || t.isNegative })
}

// picksOwner reports whether two indices are equal in the one thread that a guard picks.
func picksOwner(guards []guard, d index) bool {
	return d.has(term.isRank) && slices.ContainsFunc(guards, func(g guard) bool { return d.minus(g.picks).isZero() || d.plus(g.picks).isZero() })
}

// staysBelow reports whether a guard keeps an index below another that is d further, as t < n does for s[t] and s[t + n].
func staysBelow(guards []guard, d index) bool {
	return slices.ContainsFunc(guards, func(g guard) bool {
		if !g.below.has(func(t term) bool { return t.isRank() && !t.isNegative }) || d.isZero() {
			return false
		}
		left := d.plus(g.below)
		return left.offset >= 0 && !left.has(func(t term) bool { return t.isNegative || t.isData() })
	})
}

// spans reports whether an index can differ by a distance between the lanes of a warp.
func (s *storage) spans(i, d index) bool {
	return i.has(func(t term) bool {
		switch {
		case !t.varies() || t.factor == 0:
			return false
		case t.isData():
			return true
		case d.has(term.isNarrow):
			return t.factor == 1 || !d.has(func(u term) bool { return u.isNarrow() && u.factor%t.factor != 0 })
		}
		return d.offset%t.factor == 0 && max(d.offset, -d.offset) < s.lanes*t.factor
	})
}

// agrees reports whether one lane can be at the distances of all subscripts. None is at both of s[t + 1][t].
func agrees(shifts map[string]int, i, d index) bool {
	varying := slices.DeleteFunc(slices.Clone(i.terms), func(t term) bool { return !t.varies() })
	if len(varying) != 1 || len(d.terms) > 0 {
		return true
	}
	shift := d.offset
	if varying[0].isNegative {
		shift = -shift
	}
	earlier, known := shifts[varying[0].text]
	shifts[varying[0].text] = shift
	return !known || earlier == shift
}

// implies reports whether every thread that meets some guards meets the others.
func implies(guards, others []guard) bool {
	return !slices.ContainsFunc(others, func(g guard) bool {
		return !slices.ContainsFunc(guards, func(h guard) bool { return g.text == h.text })
	})
}

func isLeader(g guard) bool { return len(g.picks.terms) > 0 }

func (a access) hasLeader() bool { return slices.ContainsFunc(a.guards, isLeader) }

// commonLeaders returns the guards that pick the thread of both accesses.
func commonLeaders(a, b access) (common []guard) {
	for _, g := range a.guards {
		if isLeader(g) && slices.ContainsFunc(b.guards, func(h guard) bool { return g.picks.minus(h.picks).isZero() || g.picks.plus(h.picks).isZero() }) {
			common = append(common, g)
		}
	}
	return common
}

// areOfOneLane reports whether guards leave one lane of a warp to make both accesses. In t % 2 == 0, s[t] shows that there are more.
func areOfOneLane(a, b access, leaders []guard) bool {
	isOther := func(t term) bool {
		return isLaneRank(t) && slices.ContainsFunc(leaders, func(g guard) bool {
			return g.picks.has(func(u term) bool { return u.isRank() && u.text != t.text && strings.Contains(u.text, t.text) })
		})
	}
	return leaders != nil && !a.has(isOther) && !b.has(isOther)
}

// mayHaveHazards spares most units the search. A hazard needs memory that is shared, volatile or fenced, or a guard that picks one thread.
func (p *program) mayHaveHazards() bool {
	found := slices.ContainsFunc(p.Tokens.Words, func(word string) bool { return word == "__shared__" || strings.Contains(word, "volatile") })
	ast.Walk(p.Tree, func(node ast.Node) bool {
		if found {
			return false
		}
		switch n := node.(type) {
		case *ast.Declaration:
			found = p.Info.Placed(n.Specs) == ast.SpaceShared
		case *ast.Call:
			atomic, isAtomic := p.Info.Atomic(n)
			found = isAtomic && atomic.Operation == sema.OpFence
		case *ast.If:
			found = mayPick(n.Cond, true) || (n.Else != nil || endsInJump(n.Then)) && mayPick(n.Cond, false)
		case *ast.Conditional:
			found = mayPick(n.Cond, true) || mayPick(n.Cond, false)
		case *ast.Binary:
			found = (n.Op == "&&" || n.Op == "||") && mayPick(n.X, n.Op == "&&")
		case *ast.Switch:
			found = mayPick(n.Cond, true)
		case *ast.For, *ast.While:
			found = mayPick(p.loopCondition(n), true)
		}
		return true
	})
	return found
}

// mayPick reports from a condition's form whether guarded could find that it holds, or fails, in one thread of a warp.
func mayPick(cond ast.Node, holds bool) bool {
	x, isExpr := cond.(ast.Expr)
	if !isExpr {
		return false
	}
	switch n := sema.Bare(x).(type) {
	case *ast.Unary:
		if n.Op == "!" {
			return mayPick(n.X, !holds)
		}
	case *ast.Ident:
		return true
	case *ast.Binary:
		op := n.Op
		if !holds {
			op = opposite[op]
		}
		if op == "&&" {
			return mayPick(n.X, holds) || mayPick(n.Y, holds)
		} else if opposite[op] != "" {
			return op == "=="
		}
	}
	return !holds
}

// isHazard reports whether a later access may rely on all lanes having made an earlier one.
func (s *storage) isHazard(a, b access) bool {
	isShared, isVolatile := s.isShared(a.root), a.isVolatile || b.isVolatile || a.isFenced
	if a.use == b.use && a.use != writes || !s.mayOverlap(a.root, b.root) || !isShared && !isVolatile && !a.hasLeader() && !b.hasLeader() {
		return false
	}
	leaders := commonLeaders(a, b)
	if areOfOneLane(a, b, leaders) {
		return false
	}
	switch o := s.overlapOf(a, b); {
	case o.relation == apart || o.relation == identical && o.isOneThread:
		return false
	case !isShared:
		return s.isGlobalHazard(a, b, o)
	case a.use == updatesAtomically || b.use == updatesAtomically:
		// Tables that are probed with plain reads and filled with atomics allow for any order.
		return (a.use == writes || a.use == updatesAtomically && !b.has(term.isData)) && (o.relation != identical || !a.has(isLaneRank))
	case o.relation == identical:
		return !s.perLane[a.root] && isContested(a, b, o)
	case a.use == writes && b.use == reads:
		return true
	case a.use == writes:
		return (isVolatile || o.relation == unrelated && !o.mayBeOtherRow && (isScattered(a, b) || isScattered(b, a))) && leaders == nil
	default:
		return leaders == nil && overwrites(a, b, o)
	}
}

// isScattered reports whether a write goes to places that other lanes have set in order: by data, or at a place that all share.
func isScattered(a, ordered access) bool {
	last := a.indices[len(a.indices)-1]
	return ordered.has(isLaneRank) && (a.has(term.isData) || !last.has(term.varies) && !last.has(term.isWide) && last.offset < warpWidth && len(a.indices) == 1)
}

// isContested is isHazard for a place that each lane uses twice. The order matters if lanes share the place.
func isContested(a, b access, o overlap) bool {
	isVolatile := a.isVolatile || b.isVolatile
	switch {
	case a.has(isLaneRank) || a.has(term.isByLane) && !isVolatile:
		return false
	case b.use == reads:
		return !implies(b.guards, a.guards) || a.has(term.isByLane)
	case o.mayBeOtherRow:
		return false
	case a.use == writes:
		return !implies(a.guards, b.guards) || !implies(b.guards, a.guards)
	}
	return true
}

// overwrites is isHazard for a write that follows a read. Code with barriers has many such pairs, which its guards keep apart.
func overwrites(read, write access, o overlap) bool {
	isVolatile := read.isVolatile || write.isVolatile
	switch {
	case read.isOwned && (!isVolatile || len(write.guards) > 0):
		return false
	case isVolatile:
		return true
	case o.mayBeOtherRow:
		return false
	case o.relation == neighbours:
		return !isBoundedBy(write.guards, o.distance.negated())
	case !read.has(term.varies):
		return !slices.ContainsFunc(write.guards, func(g guard) bool {
			return read.has(func(t term) bool { return strings.Contains(g.text, t.text) })
		})
	}
	return read.has(term.isData) || write.has(term.isData) || write.has(term.isDense) || write.hasLeader()
}

// isBoundedBy reports whether the threads are limited by what a distance is worked out from, as in t < n / 2 and s[t + (n + 1) / 2].
func isBoundedBy(guards []guard, distance index) bool {
	return distance.has(func(step term) bool {
		marks := append(markPattern().FindAllString(step.text, -1), step.text)
		return !step.isNegative && slices.ContainsFunc(guards, func(g guard) bool {
			return g.below.has(func(limit term) bool {
				return limit.isNegative && !limit.varies() && slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(limit.text, mark) })
			})
		})
	})
}

// isGlobalHazard is isHazard outside shared memory. There a GPU's compiler too keeps the order only of what is
// volatile or fenced, though programs also count on what one thread writes for the others, or reads of theirs.
func (s *storage) isGlobalHazard(a, b access, o overlap) bool {
	isVolatile := a.isVolatile || b.isVolatile || a.isFenced
	switch {
	case a.use == updatesAtomically || b.use != reads && a.use != reads:
		return false
	case a.use == reads:
		return isVolatile && b.use == writes && !a.isOwned && (o.relation == neighbours || o.relation == unrelated && b.has(term.isDense) && !a.has(term.isData))
	case isVolatile:
		return o.relation == neighbours || a.hasLeader() || o.relation == unrelated && a.has(term.isRank) && (!a.isPast || !b.has(term.isData))
	case s.mayBePrivate(a.root):
		return false
	case a.hasLeader():
		return o.relation == identical && !o.mayBeOtherRow && !a.has(isLaneRank)
	}
	return o.relation == unrelated && a.has(term.varies)
}

// mayBePrivate is true of a function's pointer. Its accesses count once they are bound to a kernel's.
func (s *storage) mayBePrivate(root *sema.Symbol) bool {
	return root.Local && s.Info.ExecutionAt(root.Start)&ast.Kernel == 0 || root.Kind == sema.Field || root.Kind == sema.Tag || root.Kind == sema.Func
}

// needsBarrier reports whether a barrier must come between two groups of accesses.
func (s *storage) needsBarrier(earlier, later []access) bool {
	for _, b := range later {
		if b.isOwned && !b.isVolatile && slices.ContainsFunc(earlier, func(a access) bool { return a.isPast && a.use == writes && a.has(term.isByLane) && isSamePlace(a, b) }) {
			// The place is the thread's own in every turn.
			continue
		}
		for _, a := range slices.Backward(earlier) {
			if s.isHazard(a, b) {
				return true
			} else if a.use == writes && b.use == reads && isSamePlace(a, b) && implies(b.guards, a.guards) {
				// The thread reads what it has just written.
				break
			}
		}
	}
	return false
}

func isSamePlace(a, b access) bool {
	return a.root == b.root && slices.EqualFunc(a.indices, b.indices, func(i, j index) bool {
		return i.offset == j.offset && i.member == j.member && i.unit == j.unit && len(i.terms) == len(j.terms) && i.minus(j).isZero()
	})
}
