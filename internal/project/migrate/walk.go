package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/project/git"
)

// unwalked names hold the history of a tree, and no part of it.
var unwalked = []string{recordFolder, ".git", ".hg", ".svn"}

// A walker lists a tree's folders, files and links. It follows no link.
type walker struct {
	*Plan
	// root is absolute.
	root      string
	files     []*Change
	checkouts []*git.Checkout
}

func (p *Plan) walk() ([]*Change, error) {
	root, err := filepath.Abs(p.Root)
	if err != nil {
		return nil, err
	}
	w := &walker{Plan: p, root: root}
	p.trackers = map[string]*scope{}
	err = w.visit("", &scope{})
	for _, checkout := range w.checkouts {
		_ = checkout.Close() // it has answered every question
	}
	if err != nil && !errors.As(err, &gitError{}) {
		err = fmt.Errorf("%s: %w", p.Root, cause(err))
	}
	return w.files, err
}

func (w *walker) absolute(name string) string { return filepath.Join(w.root, filepath.FromSlash(name)) }

func (w *walker) visit(folder string, outer *scope) error {
	entries, err := os.ReadDir(w.absolute(folder))
	if err != nil {
		return err
	}
	s, err := w.enter(outer, folder, entries)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		wanted, named := w.wants(name)
		if !wanted || slices.Contains(unwalked, entry.Name()) {
			continue
		}
		if ignored, err := w.ignores(s, name, entry.IsDir()); err != nil {
			return err
		} else if ignored && !named {
			if entry.IsDir() {
				name += "/"
			}
			w.Ignored = append(w.Ignored, name)
			continue
		}
		if s.checkout != nil && s.checkout.Tracks(s.relative(name)) {
			w.trackers[name] = s
		}
		c := &Change{OldPath: name, NewPath: name}
		if err = w.describe(c, entry); err == nil && entry.IsDir() {
			err = w.visit(name, s)
		}
		if errors.As(err, &gitError{}) {
			return err
		} else if err != nil {
			w.cannotRead(c, err)
		}
		// Sockets, pipes and devices have no content to port.
		if c.Mode.Type()&^(fs.ModeDir|fs.ModeSymlink) == 0 {
			w.files = append(w.files, c)
		}
	}
	return nil
}

func (p *Plan) describe(c *Change, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	if c.Mode = info.Mode().Type() | info.Mode().Perm(); c.isLink() {
		target, err := os.Readlink(p.full(c.OldPath))
		c.Before, c.After = []byte(target), []byte(target)
		return err
	}
	return nil
}

// wants reports whether Options.Only takes in a path, and whether it names that path or one below it.
func (p *Plan) wants(name string) (wanted, named bool) {
	wanted = len(p.options.Only) == 0
	for _, only := range p.options.Only {
		named = named || isUnder(only, name)
		wanted = wanted || named || isUnder(name, only)
	}
	return wanted, named
}

func isUnder(name, folder string) bool {
	return folder == "." || strings.HasPrefix(name+"/", folder+"/")
}

// RootOf returns the tree that some files and folders are planned in, and their paths for
// Options.Only. One folder is its own tree. Otherwise it is the working folder, or the
// folder that holds them all if some are outside it.
func RootOf(paths []string) (root string, only []string, err error) {
	whole := make([]string, len(paths))
	for i, name := range paths {
		info, err := os.Stat(name)
		if err == nil && info.IsDir() && len(paths) == 1 {
			return name, nil, nil
		} else if err == nil {
			whole[i], err = resolved(name)
		}
		if err != nil {
			return "", nil, fmt.Errorf("%s: %w", name, cause(err))
		}
	}
	for root = "."; len(only) < len(whole); {
		if relative, ok := inside(root, whole[len(only)]); ok {
			only = append(only, relative)
		} else if only = nil; root == "." {
			root = filepath.Dir(whole[0])
		} else if root == filepath.Dir(root) {
			return "", nil, errors.New("the paths have no folder in common")
		} else {
			root = filepath.Dir(root)
		}
	}
	return root, only, nil
}
