package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/names"
)

// A verdict says what a call needs to reach the target's function.
type verdict struct {
	// casts and places are by argument. A place is where the target takes it.
	casts  map[int]string
	places map[int]int
	// zeros counts the source's default arguments that the target must be given.
	zeros int
	// mismatch is a phrase that follows the function's name, if no edit will do.
	mismatch string
	// isDoubtful is set if an argument's type has no counterpart, or is taken as a plain address.
	isDoubtful bool
}

func (v verdict) cost() int {
	if v.mismatch != "" {
		return 1 << 10
	}
	return len(v.casts) + v.zeros
}

// match judges a call of f with some arguments against the overload that needs the least.
func (d *Direction) match(f *Function, arguments int, form names.CallForm, from *API, overloads []*Function, to *API) verdict {
	count := arguments
	if form.Append != "" {
		count += 1 + strings.Count(form.Append, ",")
	}
	var verdicts []verdict
	for _, g := range overloads {
		zeros := max(g.Required-count, 0)
		switch {
		case g.Irregular:
			verdicts = append(verdicts, verdict{})
		case count <= len(g.Parameters) && (zeros == 0 || g.Required <= len(f.Parameters) &&
			!slices.ContainsFunc(f.Parameters[count:g.Required], func(p Parameter) bool { return !p.DefaultsToZero })):
			v := d.compare(f, arguments, form, from, g, to)
			v.zeros = zeros
			verdicts = append(verdicts, v)
		}
	}
	if verdicts == nil {
		return verdict{mismatch: fmt.Sprintf("takes %d arguments, not %d", len(overloads[0].Parameters), count)}
	}
	return slices.MinFunc(verdicts, func(a, b verdict) int { return a.cost() - b.cost() })
}

func (d *Direction) compare(f *Function, arguments int, form names.CallForm, from *API, g *Function, to *API) verdict {
	v := verdict{casts: map[int]string{}, places: places(f.Parameters[:arguments], g.Parameters[:arguments])}
	for i, parameter := range f.Parameters[:arguments] {
		place, moves := v.places[i]
		if !moves {
			place = i
		}
		wanted := g.Parameters[place].Type
		given, known := d.translate(f.Instantiate(parameter), from, to)
		v.isDoubtful = v.isDoubtful || !known || wanted.Base == "void" && given.Base != "void" && given.Signature == nil
		if !known || slices.Contains(form.CastArguments[:], i+1) || d.isStatusOfDriver(given, to.Canonical(wanted)) ||
			slices.Contains(g.TypeParameters, wanted.Base) && wanted.pointers() <= given.pointers() {
			continue
		}
		how := conversion(given, to.Canonical(wanted), to)
		// CUDA's driver has an integer for a pointer.
		if wanted.Base == "CUdeviceptr" && given.Base == "void" && given.pointers() == wanted.pointers()+1 {
			how = byCast
		}
		switch how {
		case byCast:
			v.casts[i] = wanted.String()
		case never:
			return verdict{mismatch: fmt.Sprintf("takes `%s` as argument %d, not `%s`", wanted, place+1, parameter.Type)}
		}
	}
	result, known := d.translate(f.Result, from, to)
	if known && result.String() != "void" && !slices.Contains(f.TypeParameters, f.Result.Base) && !d.isStatusOfDriver(result, to.Canonical(g.Result)) &&
		conversion(to.Canonical(g.Result), result, to) != implicitly {
		return verdict{mismatch: fmt.Sprintf("returns `%s`, not `%s`", g.Result, f.Result)}
	}
	return v
}

// isStatusOfDriver is for the one difference that the rule driver-or-runtime mends by how a result is used.
func (d *Direction) isStatusOfDriver(expected, returned Type) bool {
	return !d.ToHIP && expected.Base == "cudaError" && returned.Base == "cudaError_enum"
}

// Instantiate returns a parameter's type, with a kernel or a float for a template's parameter.
func (f *Function) Instantiate(p Parameter) Type {
	if !slices.Contains(f.TypeParameters, p.Type.Base) {
		return p.Type
	}
	switch p.Name {
	case "func", "f", "kernel", "entry", "entryFuncAddr":
		return parseType("void (*)(int)")
	case "blockSizeToDynamicSMemSize":
		return parseType("size_t (*)(int)")
	case "state":
		return p.Type.over(named("hiprandStatePhilox4_32_10_t"))
	case "dst", "src":
		if p.Type.pointers() == 0 {
			return parseType("float *")
		}
	}
	return p.Type.over(named("float"))
}

// role returns what a parameter is for, by its name: hSrc, srcNode and source are all "src".
func role(name string) string {
	name = strings.TrimSuffix(strings.ToLower(name), "inbytes")
	for _, words := range [][]string{{"src", "source"}, {"dst", "dest"}} {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) }) {
			return words[0]
		}
	}
	return name
}

// places finds the arguments that the target takes in one another's places, by the parameters' names.
func places(given, wanted []Parameter) map[int]int {
	only := func(in []Parameter, p Parameter) int {
		has := func(other Parameter) bool { return role(other.Name) == role(p.Name) }
		if i := slices.IndexFunc(in, has); i >= 0 && !slices.ContainsFunc(in[i+1:], has) {
			return i
		}
		return -1
	}
	moves := map[int]int{}
	for i, p := range given {
		if place := only(wanted, p); place >= 0 && place != i && only(given, p) == i {
			moves[i] = place
		}
	}
	if !slices.Equal(slices.Sorted(maps.Keys(moves)), slices.Sorted(maps.Values(moves))) {
		return nil
	}
	return moves
}

// Overloads lists a function's distinct overloads in all the source's releases, each with its own release.
func (d *Direction) Overloads(name string) (overloads []*Function, apis []*API) {
	for _, from := range slices.Backward(d.From) {
		for _, f := range from.Overloads(name) {
			same := func(g *Function) bool {
				return slices.EqualFunc(f.Parameters, g.Parameters, func(a, b Parameter) bool { return a.Type.String() == b.Type.String() })
			}
			if !f.Irregular && !slices.ContainsFunc(overloads, same) {
				overloads, apis = append(overloads, f), append(apis, from.API)
			}
		}
	}
	return overloads, apis
}

// signatures returns the rows of signatures.tsv.
func (d *Direction) signatures() (lines []string) {
	for _, name := range d.Pairs() {
		overloads, apis := d.Overloads(name)
		// Later releases come later, so that a difference is known by the last release that has it.
		until := map[string]string{}
		for r, to := range d.To {
			fixedIn := ""
			if r+1 < len(d.To) {
				fixedIn = d.To[r+1].Version.String()
			}
			for arguments, v := range d.verdicts(name, overloads, apis, to.API) {
				if fixedIn != "" && !d.castsServeNewest(name, v) {
					v = verdict{mismatch: "takes other types"}
				}
				for _, change := range v.changes() {
					until[fmt.Sprintf("%d\t%s", arguments, change)] = fixedIn
				}
			}
		}
		for _, change := range slices.Sorted(maps.Keys(until)) {
			lines = append(lines, line(d.Target(), name, change, until[change]))
		}
	}
	return lines
}

// castsServeNewest reports whether what an older release needs still compiles on the newest.
func (d *Direction) castsServeNewest(name string, v verdict) bool {
	to := d.newest()
	return len(v.casts) == 0 || slices.ContainsFunc(to.Overloads(d.Counterpart(name)), func(g *Function) bool {
		for argument, cast := range v.casts {
			place, moves := v.places[argument]
			if !moves {
				place = argument
			}
			if place >= len(g.Parameters) || conversion(to.Canonical(parseType(cast)), to.Canonical(g.Parameters[place].Type), to) != implicitly {
				return false
			}
		}
		return true
	})
}

// verdicts is by the number of arguments. Where overloads take as many, it is the edit that serves all that an edit can.
func (d *Direction) verdicts(name string, overloads []*Function, apis []*API, to *API) map[int]verdict {
	verdicts := map[int]verdict{}
	for i, f := range overloads {
		for arguments := f.Required; arguments <= len(f.Parameters); arguments++ {
			form := names.FormOf(name, arguments)
			targets := to.Overloads(cmp.Or(form.Rename, d.Counterpart(name)))
			if form.Header != "" || form.Drop+form.Insert > 0 || targets == nil {
				continue
			}
			v := d.match(f, arguments, form, apis[i], targets, to)
			if earlier, ok := verdicts[arguments]; !ok || earlier.mismatch != "" || v.mismatch == "" && v.cost() > earlier.cost() {
				verdicts[arguments] = v
			}
		}
	}
	return verdicts
}

// changes returns the middle cells of a call's rows: the change, its argument, and its detail.
func (v verdict) changes() (changes []string) {
	if v.mismatch != "" {
		return []string{"differs\t-\t" + v.mismatch}
	}
	for argument, cast := range v.casts {
		changes = append(changes, fmt.Sprintf("cast\t%d\t%s", argument+1, cast))
	}
	for argument, place := range v.places {
		changes = append(changes, fmt.Sprintf("move\t%d\t%d", argument+1, place+1))
	}
	if v.zeros > 0 {
		changes = append(changes, "append\t-\t0"+strings.Repeat(", 0", v.zeros-1))
	}
	return changes
}
