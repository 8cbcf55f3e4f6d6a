package inputs

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// A List holds the state of each path on which a build depends. A relative path is left so, and holds in no other folder.
type List struct {
	// Read gives the stamp of each file that was read, and Sought the kind of what was at each other path.
	Read, Sought map[string]string
	// Searched holds the names of headers that were looked for along the compiler's search path.
	Searched map[string]bool
}

// IsHiddenBy reports whether a build that searched some folders first would have found another header.
func (l List) IsHiddenBy(dirs []string) bool {
	for name := range l.Searched {
		if slices.ContainsFunc(dirs, func(dir string) bool { return kind(dir+"/"+name) == file }) {
			return true
		}
	}
	return false
}

// Holds reports whether every path is as it was.
func (l List) Holds() bool {
	for path, was := range l.Read {
		if Stamp(path) != was {
			return false
		}
	}
	for path, was := range l.Sought {
		if kind(path) != was {
			return false
		}
	}
	return true
}

// Stamp returns a text that changes whenever a file does, or "" if there is none.
func Stamp(path string) string {
	stamp, _ := examine(path)
	return stamp
}

const (
	absent = ""
	file   = "file"
	folder = "folder"
)

func kind(path string) string {
	if info, err := os.Stat(path); err != nil {
		return absent
	} else if info.IsDir() {
		return folder
	}
	return file
}

// steering holds the variables that change what GCC, clang or a linker makes. PATH chooses the assembler and the linker.
var steering = strings.Fields(`CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH GCC_EXEC_PREFIX PATH
	LD_LIBRARY_PATH LD_RUN_PATH LDEMULATION GNUTARGET SOURCE_DATE_EPOCH CCC_OVERRIDE_OPTIONS LANG LC_ALL LC_CTYPE
	SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET INCLUDE LIB NIX_CFLAGS_COMPILE NIX_LDFLAGS CCACHE_COMPILER CCACHE_PATH`)

// Key returns what names a build before it has run: its command line, the environment that steers it, and kernport itself.
func Key(line []string) []string {
	self, _ := os.Executable()
	key := append(slices.Clone(line), Stamp(self))
	for _, name := range steering {
		key = append(key, fmt.Sprint(name, "=", os.Getenv(name)))
	}
	return key
}
