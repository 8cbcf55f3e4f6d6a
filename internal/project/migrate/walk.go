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

	"github.com/kernport/kernport/internal/project/glob"
)

// unwalked names hold the history of a tree, and no part of it.
var unwalked = []string{recordFolder, ".git", ".hg", ".svn"}

// walk lists the tree's folders, files and links. It follows no link.
func (p *Plan) walk() (files []*Change, err error) {
	root, err := filepath.Abs(p.Root)
	if err != nil {
		return nil, err
	}
	var visit func(folder string, ignored glob.List) error
	visit = func(folder string, ignored glob.List) error {
		absolute := filepath.Join(root, filepath.FromSlash(folder))
		entries, err := os.ReadDir(absolute)
		if err != nil {
			return err
		}
		if !p.options.NoGitignore && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" }) {
			ignored = slices.Concat(ignored, readIgnored(absolute, ".gitignore"))
		}
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			wanted, named := p.wants(name)
			if !wanted || slices.Contains(unwalked, entry.Name()) {
				continue
			}
			if !named && ignored.Matches(filepath.Join(absolute, entry.Name()), entry.IsDir()) {
				p.Ignored++
				continue
			}
			c := &Change{OldPath: name, NewPath: name}
			if err = p.describe(c, entry); err == nil && entry.IsDir() {
				err = visit(name, ignored)
			}
			if err != nil {
				p.cannotRead(c, err)
			}
			// Sockets, pipes and devices have no content to port.
			if c.Mode.Type()&^(fs.ModeDir|fs.ModeSymlink) == 0 {
				files = append(files, c)
			}
		}
		return nil
	}
	var inherited glob.List
	if !p.options.NoGitignore {
		inherited = ignoredAbove(root)
	}
	if err := visit("", inherited); err != nil {
		return nil, fmt.Errorf("%s: %w", p.Root, cause(err))
	}
	return files, nil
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

func readIgnored(folder, name string) glob.List {
	text, _ := os.ReadFile(filepath.Join(folder, filepath.FromSlash(name))) // git passes over these too
	return glob.Gitignore(folder, text)
}

// ignoredAbove returns the patterns that a folder gets from the repository around it.
// A folder that they hide was asked for all the same, and gets none.
func ignoredAbove(root string) (list glob.List) {
	for folder := root; ; folder = filepath.Dir(folder) {
		if folder != root {
			list = slices.Concat(readIgnored(folder, ".gitignore"), list)
		}
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			list = slices.Concat(readIgnored(folder, ".git/info/exclude"), list)
			break
		}
		if folder == filepath.Dir(folder) {
			return nil
		}
	}
	for folder := root; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if list.Matches(folder, true) {
			return nil
		}
	}
	return list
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
