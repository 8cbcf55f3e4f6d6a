package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/project/compiledb"
	"github.com/kernport/kernport/translate"
)

// Databases returns the places where the compilation database of a tree is looked for.
func (o Options) Databases(root string) []string {
	if o.CompileCommands != "" {
		return []string{o.CompileCommands}
	}
	return []string{filepath.Join(root, compiledb.Name), filepath.Join(root, "build", compiledb.Name)}
}

// compileCommands returns the flags of the tree's files that the compilation database lists.
func (p *Plan) compileCommands() (map[string]translate.Flags, error) {
	for _, place := range p.options.Databases(p.Root) {
		text, err := os.ReadFile(place)
		if err != nil && p.options.CompileCommands == "" && !errors.Is(err, fs.ErrPermission) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", place, cause(err))
		}
		entries, err := compiledb.Parse(place, text)
		if err != nil {
			return nil, err
		}
		flags := map[string]translate.Flags{}
		for _, entry := range entries {
			name, ok := inside(p.Root, entry.File)
			if _, seen := flags[name]; !ok || seen || slices.Contains(otherLanguages, extension(name)) {
				continue
			}
			for i, dir := range entry.IncludeDirs {
				if relative, ok := inside(p.Root, dir); ok {
					entry.IncludeDirs[i] = p.full(relative) // a header is known as an input by its path
				}
			}
			flags[name] = entry.Flags
		}
		return flags, nil
	}
	return nil, nil
}

var otherLanguages = strings.Fields(".s .asm .f .for .f77 .f90 .f95 .f03 .f08 .cuf .rc .swift .ispc")
