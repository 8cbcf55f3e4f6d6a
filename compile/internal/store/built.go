package store

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/kernport/kernport/compile/internal/inputs"
)

// A Product is a file or a folder that a build has made.
type Product struct {
	Path   string
	Inputs inputs.List
	// IsComplete is set if Inputs lacks nothing. If not, the product is used only once.
	IsComplete bool
}

// An entry leads from a key to its latest product. Each build has a path of its own, so that
// runs at the same time never get each other's.
type entry struct {
	Product string
	Inputs  inputs.List
	// Parts lists what is in the product, since a cleaner of caches may take some of it.
	Parts []string
}

// building has a lock for each entry, so that goroutines do not build the same at once.
var building sync.Map

// Built returns the product that a key stands for, in the cache's folder of a kind. If there is none
// whose inputs still hold, build must write it to the path given.
func Built(kind string, key []string, build func(path string) (list inputs.List, complete bool, err error)) (Product, error) {
	folder, err := Folder(kind)
	if err != nil {
		return Product{}, err
	}
	entryPath := filepath.Join(folder, fmt.Sprintf("%.10x.inputs", sha256.Sum256(fmt.Appendf(nil, "%q", key))))
	lock, _ := building.LoadOrStore(entryPath, new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	if product, ok := latest(entryPath); ok {
		return product, nil
	}
	prune(folder)
	partial, err := os.MkdirTemp(folder, "partial")
	if err != nil {
		return Product{}, err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	made, name := filepath.Join(partial, "program"), rand.Text()
	list, complete, err := build(made)
	if err != nil {
		return Product{}, err
	}
	product := Product{filepath.Join(folder, name), list, complete}
	if err := os.Chmod(made, 0o700); err != nil {
		return Product{}, err
	}
	if err := os.Rename(made, product.Path); err != nil || !complete {
		return product, err
	}
	var text bytes.Buffer
	if err := gob.NewEncoder(&text).Encode(entry{name, list, parts(product.Path)}); err != nil {
		return Product{}, err
	}
	if err := os.WriteFile(filepath.Join(partial, "inputs"), text.Bytes(), 0o600); err != nil {
		return Product{}, err
	}
	return product, os.Rename(filepath.Join(partial, "inputs"), entryPath)
}

// latest returns an entry's product if it is whole and its inputs still hold, and marks it as used.
func latest(entryPath string) (Product, bool) {
	var last entry
	if text, err := os.ReadFile(entryPath); err != nil || gob.NewDecoder(bytes.NewReader(text)).Decode(&last) != nil || !last.Inputs.Holds() {
		return Product{}, false
	}
	path, now := filepath.Join(filepath.Dir(entryPath), last.Product), time.Now()
	return Product{path, last.Inputs, true}, slices.Equal(parts(path), last.Parts) && os.Chtimes(path, now, now) == nil && os.Chtimes(entryPath, now, now) == nil
}

func parts(product string) (paths []string) {
	_ = filepath.WalkDir(product, func(path string, _ fs.DirEntry, _ error) error {
		paths = append(paths, path[len(product):])
		return nil
	})
	return paths
}
