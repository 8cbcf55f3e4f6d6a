package names

import (
	_ "embed"
	"strings"
	"sync"
)

// A Header is one header's path in CUDA and in HIP.
type Header struct {
	CUDA, HIP string // as written between <>; "" when that side has none
	Library   string
	Dropped   bool // it has no counterpart, but the runtime header declares what it did
	Caveat    string
}

//go:embed tables/headers.tsv
var headerTable string

var headers = sync.OnceValue(func() []Header {
	var all []Header
	for r := range rows(headerTable) {
		all = append(all, Header{CUDA: r.text(), HIP: r.text(), Library: r.text(), Dropped: r.text() != "", Caveat: r.text()})
	}
	return all
})

// HeaderFromCUDA looks up a CUDA header by the path that includes it.
func HeaderFromCUDA(path string) (Header, bool) {
	return findHeader(path, func(h *Header) (from, to *string) { return &h.CUDA, &h.HIP })
}

// HeaderFromHIP looks up a HIP header by the path that includes it.
func HeaderFromHIP(path string) (Header, bool) {
	return findHeader(path, func(h *Header) (from, to *string) { return &h.HIP, &h.CUDA })
}

// LibraryHeader returns the main header of a library, or the zero Header for an unknown one.
func LibraryHeader(library string) Header {
	for _, h := range headers() {
		if h.Library == library {
			return h
		}
	}
	return Header{}
}

// findHeader takes the first row that fits. A "*" stands for the same text on both sides.
func findHeader(path string, sides func(*Header) (from, to *string)) (Header, bool) {
	all := headers()
	for i := range all {
		pattern, _ := sides(&all[i])
		stem, ok := match(*pattern, path)
		if !ok {
			continue
		}
		found := all[i]
		from, to := sides(&found)
		*from, *to = path, strings.Replace(*to, "*", stem, 1)
		return found, true
	}
	return Header{}, false
}

func match(pattern, path string) (stem string, ok bool) {
	prefix, suffix, wild := strings.Cut(pattern, "*")
	if !wild {
		return "", pattern != "" && pattern == path
	}
	if stem, ok = strings.CutPrefix(path, prefix); !ok {
		return "", false
	}
	return strings.CutSuffix(stem, suffix)
}
