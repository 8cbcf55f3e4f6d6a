package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Prefix returns the slash path from the root of a folder's repository to the folder, with a slash at its end.
// It is empty at the root, and outside any repository. If git cannot tell, the nearest .git marks the root.
func Prefix(folder string) string {
	prefix, _, _ := locate(folder)
	return prefix
}

// locate starts git only if there is a .git in or above the folder, so that other trees do not need it.
func locate(folder string) (prefix string, inRepository bool, err error) {
	if folder, err = filepath.Abs(folder); err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return "", false, err
	}
	for root := folder; !HasRepository(root); root = filepath.Dir(root) {
		if root == filepath.Dir(root) {
			return "", false, nil
		}
		prefix = filepath.Base(root) + "/" + prefix
	}
	out, err := output(folder, "rev-parse", "--is-inside-work-tree", "--show-prefix")
	if err != nil && !strings.HasPrefix(err.Error(), "not a git repository") {
		return prefix, true, err
	}
	if prefix, inRepository = strings.CutPrefix(out, "true\n"); !inRepository {
		return "", false, nil
	}
	return strings.TrimSuffix(prefix, "\n"), true, nil
}

// HasRepository reports whether a folder has a .git of its own, as the root of a repository, a worktree or a submodule does.
func HasRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}
