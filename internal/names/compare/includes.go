package compare

import (
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/names"
)

// Header returns the target's path for one of the source's headers, or "".
func (d *Direction) Header(path string) string {
	if d.ToHIP {
		h, _ := names.HeaderFromCUDA(path)
		return h.HIP
	}
	h, _ := names.HeaderFromHIP(path)
	return h.CUDA
}

// includes lists the names that a header of the source declares, and its counterpart does not.
func (d *Direction) includes() (lines []string) {
	type lost struct{ through, names map[string]bool }
	byHeader := map[string]*lost{}
	// The runtime's header is always included.
	always := map[bool]string{true: "hip/hip_runtime.h", false: "cuda_runtime.h"}[d.ToHIP]
	for name := range d.Rows {
		for _, from := range d.From {
			for _, to := range d.To {
				home, file, entry := d.home(name, from, to)
				if home == "" || to.Brings[always][file] {
					continue
				}
				for header, brings := range from.Brings {
					other := d.Header(header)
					if to.Brings[other] == nil || !brings[from.Files[name]] || to.Brings[other][file] {
						continue
					}
					if byHeader[home] == nil {
						byHeader[home] = &lost{map[string]bool{}, map[string]bool{}}
					}
					byHeader[home].through[other], byHeader[home].names[entry] = true, true
				}
			}
		}
	}
	for _, header := range slices.Sorted(maps.Keys(byHeader)) {
		through, lostNames := slices.Sorted(maps.Keys(byHeader[header].through)), slices.Sorted(maps.Keys(byHeader[header].names))
		lines = append(lines, line(d.Target(), header, strings.Join(through, " "), strings.Join(lostNames, " ")))
	}
	return lines
}

// home returns the target's header to include for a name, the file that it must bring, and what stands for the name in the table.
func (d *Direction) home(name string, from, to Release) (header, file, entry string) {
	file, library := to.Files[d.Counterpart(name)], names.LibraryHeader(d.Rows[name][0].Library)
	main := map[bool]string{true: library.HIP, false: library.CUDA}[d.ToHIP]
	switch {
	case file == "" || !from.Has(name):
		return "", "", ""
	case to.Brings[main][file]:
		return main, file, "*" + library.Library
	case library.Library == "device":
		// Several headers overload these, so the source's says which is meant.
		header = d.Header(from.homeOf(from.Files[name]))
		return header, header, name
	}
	return to.homeOf(file), file, name
}

// homeOf returns the header that is a file, or else the one that brings it with the fewest others, or "".
func (r Release) homeOf(file string) (home string) {
	if r.Brings[file] != nil {
		return file
	}
	for _, header := range slices.Sorted(maps.Keys(r.Brings)) {
		if r.Brings[header][file] && (home == "" || len(r.Brings[header]) < len(r.Brings[home])) {
			home = header
		}
	}
	return home
}
