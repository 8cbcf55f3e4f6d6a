package save

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Access says who may not read what is made from some files. The zero Access hides nothing.
type Access struct {
	// denied holds the permission bits of others, and perhaps those of the group too.
	denied fs.FileMode
	// owner is that of the first private file.
	owner owner
}

const (
	groupBits fs.FileMode = 0o070
	otherBits fs.FileMode = 0o007
)

// AccessOf returns the access that one file or folder gives.
func AccessOf(info fs.FileInfo) Access {
	need := fs.FileMode(0o444)
	if info.IsDir() {
		need = 0o111
	}
	switch lacking := need &^ info.Mode(); {
	case !info.IsDir() && !info.Mode().IsRegular():
		return Access{}
	case lacking&groupBits != 0:
		return Access{groupBits | otherBits, ownerOf(info)}
	case lacking&otherBits != 0:
		return Access{otherBits, ownerOf(info)}
	}
	return Access{}
}

// And returns the access to what is made from both.
func (a Access) And(b Access) Access {
	switch {
	case a.denied == 0:
		return b
	case b.denied != 0 && a.owner.group != b.owner.group:
		a.denied |= groupBits
	}
	a.denied |= b.denied
	return a
}

// Narrow takes from a mode the permissions that the access denies.
func (a Access) Narrow(mode fs.FileMode) fs.FileMode { return mode &^ a.denied }

// Sources finds who may read the files that outputs are made from, and remembers it. A private folder makes its files private,
// if it is under the root. Those above, such as a home folder, say nothing about one project.
type Sources struct {
	workingDir, root string
	known            map[string]Access
}

// NewSources returns the Sources of the project in a folder.
func NewSources(root string) *Sources {
	s := &Sources{known: map[string]Access{}}
	s.workingDir, _ = os.Getwd() // without it, relative paths stay so
	s.root = strings.TrimSuffix(s.absolute(root), string(filepath.Separator)) + string(filepath.Separator)
	return s
}

func (s *Sources) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.workingDir, path)
}

// Access returns the access to what is made from all these files. A path with no file, such as that of standard input, hides nothing.
func (s *Sources) Access(paths ...string) (all Access) {
	for _, path := range paths {
		path = s.absolute(path)
		access, known := s.known[path]
		if !known {
			if info, err := os.Stat(path); err == nil {
				access = AccessOf(info)
			}
			if folder := filepath.Dir(path); len(folder) > len(s.root) && strings.HasPrefix(folder, s.root) {
				access = access.And(s.Access(folder))
			}
			s.known[path] = access
		}
		all = all.And(access)
	}
	return all
}
