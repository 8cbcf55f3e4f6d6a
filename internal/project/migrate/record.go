package migrate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// What a migrated tree holds of kernport's own.
const (
	recordFolder = ".kernport"
	recordFile   = recordFolder + "/record.json"
	journalFile  = recordFolder + "/journal.json"
	textsFile    = recordFolder + "/texts.zip"
	stagedFolder = recordFolder + "/staged"
)

// gitFiles keep a project's own settings, such as `*.zip` or `* text`, from dropping or converting the record's files.
var gitFiles = map[string]string{
	recordFolder + "/.gitignore":     "!/record.json\n!/texts.zip\n",
	recordFolder + "/.gitattributes": "texts.zip binary\n",
}

// formatVersion is that of the record and the journal.
const formatVersion = 1

// A record is what earlier runs made of a tree.
type record struct {
	Version int `json:"version"`
	// Out is set if the tree is the --out of another.
	Out *port `json:"out,omitempty"`
	// InPlace holds the runs in place that changed something, oldest first.
	InPlace []port `json:"inPlace,omitempty"`
}

// A port is the translation that hand edits are measured against.
type port struct {
	To string `json:"to"`
	// Source is the way from an --out to the tree that it was made from.
	Source string               `json:"source,omitempty"`
	Files  map[storedPath]entry `json:"files"`
	// Steps is what a run in place did, for --undo.
	Steps []step `json:"steps,omitempty"`
}

// An entry is a file as it was last translated or copied, before any merge.
type entry struct {
	state
	// From is the source's path, if that is another.
	From storedPath `json:"from,omitzero"`
	// Conflict is set if markers were written, and have not been seen to go.
	Conflict bool `json:"conflict,omitempty"`
	// Untracked is set for a plain copy of a file that git does not track. It may be a secret, so its text is not kept.
	Untracked bool `json:"untracked,omitempty"`
}

// A step changes one path.
type step struct {
	Path   storedPath `json:"path"`
	Before state      `json:"before,omitzero"`
	After  state      `json:"after,omitzero"`
}

// A storedPath has % escapes for % and for the bytes that are not UTF-8, which JSON cannot hold.
// It is a struct since encoding/json does not ask a map's string keys for their text.
type storedPath struct{ name string }

func (p storedPath) MarshalText() (text []byte, err error) {
	for rest := p.name; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if r == '%' || r == utf8.RuneError && size == 1 {
			text = fmt.Appendf(text, "%%%02X", rest[0])
		} else {
			text = append(text, rest[:size]...)
		}
		rest = rest[size:]
	}
	return text, nil
}

// UnmarshalText refuses the paths that no run writes, since a record may come with a checkout.
func (p *storedPath) UnmarshalText(text []byte) (err error) {
	if p.name, err = url.PathUnescape(string(text)); err != nil {
		return err
	}
	isUnwalked := func(part string) bool { return slices.Contains(unwalked, part) }
	if !filepath.IsLocal(p.name) || p.name == "." || path.Clean(p.name) != p.name || slices.ContainsFunc(strings.Split(filepath.ToSlash(p.name), "/"), isUnwalked) {
		return fmt.Errorf("%q is not a path in the tree", p.name)
	}
	return nil
}

func (r record) isEmpty() bool { return r.Out == nil && len(r.InPlace) == 0 }

// inPlaceFiles joins the entries of the latest runs that had one target.
func (r record) inPlaceFiles(to string) map[storedPath]entry {
	files := map[storedPath]entry{}
	for _, run := range r.InPlace {
		if run.To != to {
			clear(files)
			continue
		}
		maps.Copy(files, run.Files)
	}
	return files
}

// states returns those whose texts a merge or an undo may need.
func (r record) states() (states []state) {
	ports := slices.Clone(r.InPlace)
	if r.Out != nil {
		ports = append(ports, *r.Out)
	}
	for _, p := range ports {
		for _, e := range p.Files {
			if !e.Untracked {
				states = append(states, e.state)
			}
		}
		for _, s := range p.Steps {
			states = append(states, s.Before)
		}
	}
	return states
}

// readStored reads the record or the journal, if it is there.
func readStored(full string, into any) (found bool, err error) {
	text, err := os.ReadFile(full)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("%s: %w", full, cause(err))
	}
	// The version comes first, since a later one may have any shape.
	var head struct{ Version int }
	switch err = json.Unmarshal(text, &head); {
	case err != nil:
	case head.Version > formatVersion:
		return false, fmt.Errorf("%s has version %d, and this kernport reads up to %d; upgrade kernport", full, head.Version, formatVersion)
	case head.Version < 1:
		err = errors.New("it has no version")
	default:
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		return false, fmt.Errorf("%s is damaged (%w); restore it from version control, or remove %s to start anew", full, err, filepath.Dir(full))
	}
	return true, nil
}
