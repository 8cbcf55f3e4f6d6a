package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/report"
)

func (c *Change) isLink() bool { return c.Mode&fs.ModeSymlink != 0 }

// resolved returns a path's absolute form without links. Its last parts need not exist.
func resolved(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(name)
	if errors.Is(err, fs.ErrNotExist) && name != filepath.Dir(name) {
		target, err = resolved(filepath.Dir(name))
		return filepath.Join(target, filepath.Base(name)), err
	}
	return target, err
}

// inside returns the slash path from a folder to a file, if the file is in it once links are followed.
func inside(folder, name string) (string, bool) {
	folder, folderErr := resolved(folder)
	name, nameErr := resolved(name)
	relative, err := filepath.Rel(folder, name)
	return filepath.ToSlash(relative), errors.Join(folderErr, nameErr, err) == nil && filepath.IsLocal(relative)
}

// renameLinks makes links follow the sources that they lead to.
func (p *Plan) renameLinks(files []*Change, aliases map[string]string) {
	for _, c := range files {
		if !c.isLink() || c.NewPath == "" {
			continue
		}
		if target, ok := inside(p.Root, p.full(c.OldPath)); ok && p.renames[target] != "" {
			// What follows the stem may be two extensions, as in scan.cu.cpp.
			ending := strings.TrimPrefix(p.renames[target], strings.TrimSuffix(target, path.Ext(target)))
			rename := func(name string) string {
				if dialect.OfPath(name) == 0 || dialect.OfPath(name) == p.options.Translate.To {
					return name
				}
				return strings.TrimSuffix(name, path.Ext(name)) + ending
			}
			c.NewPath, c.After = rename(c.OldPath), []byte(rename(string(c.Before)))
			if c.NewPath != c.OldPath {
				aliases[c.OldPath], p.renames[c.OldPath] = target, c.NewPath
			}
		}
	}
}

func (p *Plan) checkLinks(files []*Change) {
	present := byOldPath(files)
	for _, c := range files {
		if !c.isLink() {
			continue
		}
		_, err := os.Stat(p.full(c.OldPath))
		target, isInside := inside(p.Root, p.full(c.OldPath))
		if errors.Is(err, fs.ErrNotExist) && !filepath.IsLocal(filepath.Join(path.Dir(c.OldPath), string(c.Before))) {
			isInside = false
		}
		var problem string
		switch file := present[target]; {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			problem = fmt.Sprintf("cannot be followed (%v), and is kept as it is", cause(err))
		case !isInside:
			problem = "leads out of the tree, so what it shows is not translated"
		case file != nil && file.role == source && path.Dir(target) != path.Dir(c.OldPath) && includesSupport(file.After):
			problem = "is in another folder than its source, whose path to the support headers may not hold from here"
		default:
			continue
		}
		message := fmt.Sprintf("the link to `%s` %s", c.Before, problem)
		c.Diagnostics = append(c.Diagnostics, aboutFile(p.full(c.OldPath), report.Link, diag.Warning, message))
	}
}

func includesSupport(text []byte) bool {
	return bytes.Contains(text, []byte(`"`+supportFolder+"/")) || bytes.Contains(text, []byte("../"+supportFolder+"/"))
}

// linkTarget is where a link leads in a copy of the tree: an absolute path into the tree would lead back to the source.
func (p *Plan) linkTarget(c Change) []byte {
	if target := string(c.After); filepath.IsAbs(target) {
		if folder, ok := inside(p.Root, filepath.Dir(target)); ok {
			if relative, err := filepath.Rel(path.Dir(c.NewPath), filepath.Join(folder, filepath.Base(target))); err == nil {
				return []byte(relative)
			}
		}
	}
	return c.After
}
