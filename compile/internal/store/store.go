package store

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// unusedFor is how long a folder is kept after its last use.
const unusedFor = 7 * 24 * time.Hour

// Cache returns kernport's folder in the user's cache.
func Cache() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder: %w", err)
	}
	return filepath.Join(cache, "kernport"), nil
}

// kinds are the cache's folders that hold the user's text, or what is made of it. The backend beside them may be shared.
var kinds = []string{"sources", "programs", "runtimes", "include", "drivers", "temporary"}

// Folder returns the cache's folder of a kind. Only its owner can enter it or its siblings, however they were made.
func Folder(kind string) (string, error) {
	cache, err := Cache()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(cache, 0o777); err != nil {
		return "", err
	}
	for _, sibling := range kinds {
		if info, err := os.Stat(filepath.Join(cache, sibling)); err == nil && info.Mode().Perm()&0o077 != 0 {
			if err := os.Chmod(filepath.Join(cache, sibling), 0o700); err != nil && sibling == kind {
				return "", fmt.Errorf("the cache cannot be made private: %w", err)
			}
		}
	}
	dir := filepath.Join(cache, kind)
	return dir, os.MkdirAll(dir, 0o700)
}

// Put returns a folder that holds files, which are keyed by their paths in it. It is in the
// cache's folder of that kind, or else under fallback.
func Put(kind string, files map[string][]byte, fallback string) (string, error) {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, _ = fmt.Fprintf(hash, "%q %d\n", name, len(files[name]))
		hash.Write(files[name])
	}
	name := fmt.Sprintf("%.10x", hash.Sum(nil))
	if folder, err := Folder(kind); err == nil {
		if dir := filepath.Join(folder, name); put(dir, files) == nil {
			return dir, nil
		}
	}
	dir := filepath.Join(fallback, kind, name)
	return dir, put(dir, files)
}

func put(dir string, files map[string][]byte) error {
	if now := time.Now(); os.Chtimes(dir, now, now) == nil && holds(dir, files) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	prune(filepath.Dir(dir))
	partial, err := os.MkdirTemp(filepath.Dir(dir), "partial")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	for name, text := range files {
		path := filepath.Join(partial, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, text, 0o600); err != nil {
			return err
		}
	}
	// Another run may have got there first; if not, a cleaner of caches has left a part.
	if os.Rename(partial, dir) == nil || holds(dir, files) {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(partial, dir)
}

func holds(dir string, files map[string][]byte) bool {
	for name, text := range files {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Size() != int64(len(text)) {
			return false
		}
	}
	return true
}

// prune looks at a sample of the folders, so that its cost does not grow with the size of a build.
func prune(parent string) {
	const sample = 64
	dir, err := os.Open(parent)
	if err != nil {
		return
	}
	defer func() { _ = dir.Close() }()
	entries, _ := dir.Readdir(sample)
	for _, entry := range entries {
		if time.Since(entry.ModTime()) > unusedFor {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
}
