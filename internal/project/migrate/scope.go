package migrate

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/project/git"
	"github.com/kernport/kernport/internal/project/glob"
)

// A scope decides what belongs to the tree under one of its folders: by asking git or,
// where no repository speaks for the folder, by the .gitignore files in it.
type scope struct {
	// checkout is nil if patterns decide.
	checkout *git.Checkout
	// folder is the checkout's path in the tree, and empty for the root.
	folder   string
	patterns glob.List
}

// relative turns a path in the tree into one in the checkout.
func (s *scope) relative(name string) string {
	return path.Clean(strings.TrimPrefix(name[len(s.folder):], "/"))
}

// A gitError ends the walk, since a tree of other files than git's could lose some and leak others.
type gitError struct {
	folder string
	why    error
}

func (e gitError) Error() string {
	return fmt.Sprintf("%s is in a git repository, and git cannot list its files (%v); mend that, or pass --no-gitignore to take in every file", e.folder, e.why)
}

// enter returns the scope of a folder. That of the root's parent is the zero scope.
func (w *walker) enter(outer *scope, folder string, entries []os.DirEntry) (*scope, error) {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == name })
	}
	s := outer
	if folder == "" || has(".git") {
		checkout, err := git.Open(w.absolute(folder))
		if err != nil && !w.options.NoGitignore {
			return nil, gitError{w.full(folder), err}
		} else if checkout != nil {
			s, w.checkouts = &scope{checkout: checkout, folder: folder}, append(w.checkouts, checkout)
			for _, name := range checkout.Missing {
				w.noteMissing(path.Join(folder, name))
			}
		}
	}
	// A folder that git ignores as a whole was asked for all the same, and is no part of that repository.
	if _, named := w.wants(folder); s.checkout != nil && (folder == "" || named) {
		if ignored, err := w.ignores(s, folder, true); err != nil {
			return nil, err
		} else if ignored {
			s = &scope{}
		}
	}
	if s.checkout == nil && has(".gitignore") {
		text, _ := os.ReadFile(filepath.Join(w.absolute(folder), ".gitignore")) // git passes over one that it cannot read, too
		s = &scope{patterns: slices.Concat(s.patterns, glob.Gitignore(w.absolute(folder), text))}
	}
	return s, nil
}

func (w *walker) ignores(s *scope, name string, isFolder bool) (bool, error) {
	if w.options.NoGitignore {
		return false, nil
	} else if s.checkout == nil {
		return s.patterns.Matches(w.absolute(name), isFolder), nil
	}
	ignored, err := s.checkout.Ignores(s.relative(name))
	if err != nil {
		return false, gitError{w.full(s.folder), err}
	}
	return ignored, nil
}

func (w *walker) noteMissing(name string) {
	if wanted, _ := w.wants(name); wanted {
		w.NotCheckedOut = append(w.NotCheckedOut, name)
	}
}
