package store

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/kernport/kernport/compile/internal/inputs"
)

// An entry leads from a key to its latest program. Each build has a file of its own, so that
// runs at the same time never get each other's.
type entry struct {
	Program string
	Inputs  inputs.List
}

// Built returns the path of the program that a key stands for. If the cache has none whose inputs
// still hold, build must write it to the path given. One whose list is not complete is used only once.
func Built(key []string, build func(path string) (list inputs.List, complete bool, err error)) (string, error) {
	folder, err := Folder("programs")
	if err != nil {
		return "", err
	}
	entryPath := filepath.Join(folder, fmt.Sprintf("%.10x.inputs", sha256.Sum256(fmt.Appendf(nil, "%q", key))))
	var last entry
	if text, err := os.ReadFile(entryPath); err == nil && gob.NewDecoder(bytes.NewReader(text)).Decode(&last) == nil && last.Inputs.Holds() {
		if path, now := filepath.Join(folder, last.Program), time.Now(); os.Chtimes(path, now, now) == nil && os.Chtimes(entryPath, now, now) == nil {
			return path, nil
		}
	}
	prune(folder)
	partial, err := os.MkdirTemp(folder, "partial")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	name := rand.Text()
	list, complete, err := build(filepath.Join(partial, "program"))
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, name)
	if err := os.Chmod(filepath.Join(partial, "program"), 0o700); err != nil {
		return "", err
	}
	if err := os.Rename(filepath.Join(partial, "program"), path); err != nil || !complete {
		return path, err
	}
	var text bytes.Buffer
	if err := gob.NewEncoder(&text).Encode(entry{name, list}); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(partial, "inputs"), text.Bytes(), 0o600); err != nil {
		return "", err
	}
	return path, os.Rename(filepath.Join(partial, "inputs"), entryPath)
}
