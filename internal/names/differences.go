package names

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sieve"
	"github.com/kernport/kernport/internal/release"
)

var (
	//go:embed tables/differences/numbers.tsv
	numberTable string
	//go:embed tables/differences/handles.tsv
	handleTable string
	//go:embed tables/differences/structs.tsv
	structTable string
	//go:embed tables/differences/signatures.tsv
	signatureTable string
	//go:embed tables/differences/includes.tsv
	includeTable string
	//go:embed tables/differences/taken.tsv
	takenTable string
	//go:embed tables/differences/cub.tsv
	cubTable string
)

var targetCells = map[ast.Dialect]string{ast.HIP: "hip", ast.CUDA: "cuda"}

// A keyed table gives the rows for one target by the names in one cell, without their first cell.
type keyed struct{ toHIP, toCUDA func() *sieve.Map[[]row] }

// byCell indexes a table by the cell that follows the target's after some others. Each target's index is built on first use.
func byCell(table string, skipped int) keyed {
	index := func(target string) func() *sieve.Map[[]row] {
		return sync.OnceValue(func() *sieve.Map[[]row] {
			found := new(sieve.Map[[]row])
			for r := range rows(table) {
				if r.text() != target {
					continue
				}
				rest := r
				for range skipped {
					rest.text()
				}
				for name := range strings.FieldsSeq(rest.text()) {
					found.Set(name, append(found.Get(name), r))
				}
			}
			return found
		})
	}
	return keyed{index(targetCells[ast.HIP]), index(targetCells[ast.CUDA])}
}

func (k keyed) rows(name string, to ast.Dialect) []row {
	if to == ast.HIP {
		return k.toHIP().Get(name)
	}
	return k.toCUDA().Get(name)
}

var (
	enumerations = byCell(numberTable, 0)
	enumerators  = byCell(numberTable, 1)
	handles      = byCell(handleTable, 0)
	structs      = byCell(structTable, 0)
	signatures   = byCell(signatureTable, 0)
	taken        = byCell(takenTable, 0)
	cubNames     = byCell(cubTable, 0)
)

// IsTaken reports whether the target has a device function of a name that the source leaves to programs.
func IsTaken(name string, to ast.Dialect) bool { return taken.rows(name, to) != nil }

// InCUB reports whether the target's CUB has a name, such as "BlockReduce" or "DeviceScan::InclusiveSum", and since which release.
func InCUB(name string, to ast.Dialect) (since release.Version, has bool) {
	for _, r := range cubNames.rows(name, to) {
		r.text()
		return r.version(), true
	}
	return 0, false
}

// A Numbered is an enumerator or a macro, with its number on both sides.
type Numbered struct {
	// Enumeration lists the names of its type. It is empty for a macro.
	Enumeration       []string
	Name, Counterpart string
	Number, ItsNumber int64
	// Varies is set if a number is not the same in all releases. The newest one's is given.
	Varies bool
}

// Renumbered returns the enumerators that have a counterpart, if any of an enumeration's has another number in the target.
// Here and below, the target is CUDA or HIP, and names are the other one's.
func Renumbered(enumeration string, to ast.Dialect) (all []Numbered) {
	for _, r := range enumerations.rows(enumeration, to) {
		all = append(all, r.numbered())
	}
	return all
}

// IsRenumbered reports whether Renumbered would return any.
func IsRenumbered(enumeration string, to ast.Dialect) bool {
	return enumerations.rows(enumeration, to) != nil
}

// NumberOf looks up an enumerator of a renumbered enumeration, or a macro that has another number in the target.
func NumberOf(name string, to ast.Dialect) (Numbered, bool) {
	if found := enumerators.rows(name, to); found != nil {
		return found[0].numbered(), true
	}
	return Numbered{}, false
}

func (r row) numbered() (n Numbered) {
	newest := func() int64 {
		cell := r.text()
		n.Varies = n.Varies || strings.Contains(cell, " ")
		number, _ := strconv.ParseInt(cell[strings.LastIndexByte(cell, ' ')+1:], 10, 64)
		return number
	}
	n.Enumeration, n.Name = strings.Fields(r.text()), r.text()
	n.Number = newest()
	n.Counterpart = r.text()
	n.ItsNumber = newest()
	return n
}

// A Handle is a type whose counterpart is of another sort: "integer", "pointer", "enumeration" or "struct".
type Handle struct {
	Name, Is, Counterpart, ItIs string
}

// HandleOf looks up such a type, as cufftHandle towards HIP.
func HandleOf(name string, to ast.Dialect) (Handle, bool) {
	for _, r := range handles.rows(name, to) {
		return Handle{r.text(), r.text(), r.text(), r.text()}, true
	}
	return Handle{}, false
}

// A Struct is a struct or union whose counterpart has other members, or has them in another order.
type Struct struct {
	// Members is in the source's order, and Order names the counterpart's members in its own.
	Members []Member
	Order   []string
}

// A Member has no Counterpart if the target lacks it. That of gridDimX is "gridDim.x".
type Member struct {
	Name, Counterpart string
	// Since is 0 unless the older releases that were compared lack it.
	Since release.Version
}

// StructOf looks up a type, or a member of one that is a struct itself, as in "cudaResourceDesc.res.linear".
// It returns nil if the two sides are alike.
func StructOf(path string, to ast.Dialect) *Struct {
	rows := structs.rows(path, to)
	if len(rows) == 0 {
		return nil
	}
	r := rows[0]
	r.text()
	s := &Struct{}
	for cell := range strings.FieldsSeq(r.text()) {
		cell, since, _ := strings.Cut(cell, "@")
		name, counterpart, differs := strings.Cut(cell, ":")
		if !differs {
			counterpart = name
		}
		version := row(since)
		s.Members = append(s.Members, Member{name, counterpart, version.version()})
	}
	s.Order = strings.Fields(r.text())
	return s
}

var changedMembers = [...]func() *sieve.Map[[]string]{
	ast.HIP:  sync.OnceValue(func() *sieve.Map[[]string] { return findChangedMembers(ast.HIP) }),
	ast.CUDA: sync.OnceValue(func() *sieve.Map[[]string] { return findChangedMembers(ast.CUDA) }),
}

// ChangedMembers lists, by type, the members at any depth that are renamed, new or missing in the target.
// The caller must not change the result.
func ChangedMembers(to ast.Dialect) *sieve.Map[[]string] { return changedMembers[to]() }

func findChangedMembers(to ast.Dialect) *sieve.Map[[]string] {
	changed := new(sieve.Map[[]string])
	for r := range rows(structTable) {
		if r.text() != targetCells[to] {
			continue
		}
		paths := r.text()
		var members []string
		for cell := range strings.FieldsSeq(r.text()) {
			if end := strings.IndexAny(cell, ":@"); end > 0 {
				members = append(members, cell[:end])
			}
		}
		for path := range strings.FieldsSeq(paths) {
			if owner, _, _ := strings.Cut(path, "."); members != nil {
				changed.Set(owner, append(changed.Get(owner), members...))
			}
		}
	}
	return changed
}

// IsReordered reports whether values in braces would reach other members in the target.
func (s *Struct) IsReordered() bool {
	for i, m := range s.Members {
		if m.Counterpart != "" && (i >= len(s.Order) || s.Order[i] != m.Counterpart) {
			return true
		}
	}
	return false
}

// A Change is one thing that a call with so many arguments needs in the target.
type Change struct {
	Arguments int
	// Kind is "cast" (Argument, from 1, to the type Detail), "move" (Argument to the place Detail),
	// "append" (the arguments Detail) or "differs" (no edit will do; Detail says why).
	Kind     string
	Argument int
	Detail   string
	// Until is the first release that does not need it, or 0.
	Until release.Version
}

// Changes returns what the calls of a function need, after their CallForm.
func Changes(name string, to ast.Dialect) (changes []Change) {
	for _, r := range signatures.rows(name, to) {
		r.text()
		changes = append(changes, Change{number(r.text()), r.text(), number(r.text()), r.text(), r.version()})
	}
	return changes
}

// A LostInclude is a header of the target that declares names which some of the source's headers do, and their counterparts do not.
type LostInclude struct {
	Header string
	// Through lists those counterparts.
	Through []string
	// names has a space on each side of each. "*blas" stands for all the names of that library.
	names string
}

// Declares reports whether a name of the source is among those that are lost.
func (l LostInclude) Declares(name, library string) bool {
	return strings.Contains(l.names, " "+name+" ") || strings.Contains(l.names, " *"+library+" ")
}

var lostIncludes = sync.OnceValue(func() map[string][]LostInclude {
	all := map[string][]LostInclude{}
	for r := range rows(includeTable) {
		target := r.text()
		all[target] = append(all[target], LostInclude{r.text(), strings.Fields(r.text()), " " + r.text() + " "})
	}
	return all
})

// LostIncludes returns them all for a target. The caller must not change the result.
func LostIncludes(to ast.Dialect) []LostInclude { return lostIncludes()[targetCells[to]] }
