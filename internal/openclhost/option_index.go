package openclhost

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/internal/front/token"
)

// An optionIndex holds the build options of some hosts by macro, so that a source meets only those that it can name.
// It is safe for concurrent use.
type optionIndex struct {
	choices []hostChoice
	// setting gives the places in choices of those that set a macro, and macros its keys in order.
	setting map[string][]int
	macros  []string
	// values holds the options' own values, and inValues the macros that these can name.
	values   *token.File
	inValues []string
	dirs     []string
	// distinct holds the results of distinctChoices.
	distinct sync.Map
}

type hostChoice struct {
	choice
	host *host
}

func (p *Port) optionsOf(hosts []*host) *optionIndex {
	var key strings.Builder
	for _, h := range hosts {
		key.WriteString(h.path + "\x00")
	}
	index, _ := p.optionIndexes.LoadOrStore(key.String(), sync.OnceValue(func() *optionIndex { return newOptionIndex(hosts) }))
	return index.(func() *optionIndex)()
}

func newOptionIndex(hosts []*host) *optionIndex {
	x := &optionIndex{setting: map[string][]int{}}
	var all []define
	hasDir := map[string]bool{}
	for _, h := range hosts {
		for _, dir := range h.dirs {
			if !hasDir[dir] {
				hasDir[dir], x.dirs = true, append(x.dirs, dir)
			}
		}
		for _, c := range h.choices {
			for _, d := range c.defines {
				x.setting[d.macro()] = append(x.setting[d.macro()], len(x.choices))
			}
			x.choices, all = append(x.choices, hostChoice{c, h}), append(all, c.defines...)
		}
	}
	x.macros, x.values = macrosOf(all), valuesOf(all)
	x.inValues = namedIn(x.values, x.macros)
	return x
}

// macrosOf returns the macros that some options set, sorted.
func macrosOf(defines []define) (macros []string) {
	for _, d := range defines {
		macros = append(macros, d.macro())
	}
	slices.Sort(macros)
	return slices.Compact(macros)
}

func valuesOf(defines []define) *token.File {
	var values strings.Builder
	for _, d := range defines {
		values.WriteString(d.value + "\n")
	}
	return token.Lex(values.String())
}

// namedIn returns those of some sorted macros that a file spells, or may paste together.
// It is no narrower than the layer's test of the macros that matter to a source.
func namedIn(file *token.File, macros []string) (named []string) {
	compact := ""
	if strings.Contains(file.Source, "##") {
		compact = compacted(file.Source)
	}
	for _, word := range file.Words[1:] {
		i, found := slices.BinarySearch(macros, word)
		starts := func() bool { return i < len(macros) && strings.HasPrefix(macros[i], word) }
		if starts() && strings.Contains(compact, word+"##") {
			for ; starts(); i++ {
				named = append(named, macros[i])
			}
		} else if found {
			named = append(named, word)
		}
	}
	return named
}

// A relevance holds the macros that a source can name. The value is false for one that the source declares itself.
type relevance map[string]bool

// keep returns the options that matter. A number cannot take the place of a declared name, so it is meant for another source.
func (r relevance) keep(defines []define) []define {
	return slices.DeleteFunc(slices.Clone(defines), func(d define) bool {
		takesNumbers, isNamed := r[d.macro()]
		return !isNamed || !takesNumbers && !macroName().MatchString(d.value) && d.value != hole
	})
}

// choicesFor returns the choices that matter to a source, in order. Only those of a sole builder can be certain.
func (x *optionIndex) choicesFor(r relevance, builders []*host) (choices []choice) {
	var places []int
	oftenSet := relevance{}
	for name, takesNumbers := range r {
		if len(x.setting[name]) > mostCombinations {
			oftenSet[name] = takesNumbers
		} else {
			places = append(places, x.setting[name]...)
		}
	}
	distinct, _ := x.distinct.LoadOrStore(fmt.Sprint(oftenSet), sync.OnceValue(func() []int { return x.distinctChoices(oftenSet) }))
	places = append(places, distinct.(func() []int)()...)
	slices.Sort(places)
	for _, i := range slices.Compact(places) {
		if c := x.choices[i]; len(r.keep(c.defines)) > 0 {
			choices = append(choices, choice{r.keep(c.defines), c.isCertain && slices.Equal(builders, []*host{c.host})})
		}
	}
	return choices
}

// distinctChoices returns the places of the choices that set some macros, without those that come after
// so many others, or so many repeats of themselves, that combine could make nothing new of them.
func (x *optionIndex) distinctChoices(r relevance) (kept []int) {
	var places []int
	for name := range r {
		places = append(places, x.setting[name]...)
	}
	slices.Sort(places)
	repeats, combinations := map[string]int{}, 0
	for _, i := range slices.Compact(places) {
		defines := r.keep(x.choices[i].defines)
		key := defineLines(defines)
		isKnown := !strings.Contains(key, hole)
		if repeats[key]++; len(defines) == 0 || repeats[key] > mostCombinations || isKnown && combinations == mostCombinations {
			continue
		}
		if kept = append(kept, i); isKnown && repeats[key] == 1 {
			combinations++
		}
	}
	return kept
}
