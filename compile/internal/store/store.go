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

// Put returns a folder that holds files, which are keyed by their paths in it. It is in the
// cache's folder of that kind, or else under fallback.
func Put(kind string, files map[string][]byte, fallback string) (string, error) {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, _ = fmt.Fprintf(hash, "%q %d\n", name, len(files[name]))
		hash.Write(files[name])
	}
	name := fmt.Sprintf("%.10x", hash.Sum(nil))
	if cache, err := Cache(); err == nil {
		if dir := filepath.Join(cache, kind, name); put(dir, files) == nil {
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
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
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
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, text, 0o666); err != nil {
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

// Built returns the path of the file that a key stands for. If the cache lacks it, build must write it to the path given.
func Built(kind string, key []string, build func(path string) error) (string, error) {
	cache, err := Cache()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, kind, fmt.Sprintf("%.10x", sha256.Sum256(fmt.Appendf(nil, "%q", key))))
	if now := time.Now(); os.Chtimes(path, now, now) == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	prune(filepath.Dir(path))
	partial, err := os.MkdirTemp(filepath.Dir(path), "partial")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := build(filepath.Join(partial, "program")); err != nil {
		return "", err
	}
	return path, os.Rename(filepath.Join(partial, "program"), path)
}
