package runtimeoveropencl

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/toolchain"
)

func everyFile() map[string]string {
	paths := []string{folder + "stubs.h"}
	for include := range headers {
		name, _ := Header(include)
		paths = append(paths, name)
	}
	return Files(paths...)
}

// everyInclude is a unit that includes all of a vendor's headers.
func everyInclude(vendor string) (unit string) {
	for _, include := range slices.Sorted(maps.Keys(headers)) {
		if name, _ := Header(include); strings.HasPrefix(include, "hip/") == (vendor == "hip") {
			unit += "#include \"" + name + "\"\n"
		}
	}
	return unit
}

func write(t testing.TB, dir, name, text string) {
	t.Helper()
	name = filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func supportFolder(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range everyFile() {
		write(t, dir, name, text)
	}
	return dir
}

func openCLHeaders(t testing.TB) string {
	return "-idirafter" + filepath.Join(toolchain.Clang.Prefix(t), "include")
}

func TestFilesAreClosedAndComplete(t *testing.T) {
	files := everyFile()
	quoted := regexp.MustCompile(`#\s*include "(.*)"`)
	for name, text := range files {
		for _, include := range quoted.FindAllStringSubmatch(text, -1) {
			if files[path.Join(path.Dir(name), include[1])] == "" {
				t.Errorf("%s includes %s, which is not written", name, include[1])
			}
		}
	}
	err := fs.WalkDir(embedded, "include", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && files[folder+strings.TrimPrefix(name, "include/")] == "" {
			t.Errorf("no header leads to %s", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyWhatIsNeededIsWritten(t *testing.T) {
	name, _ := Header("cuda.h")
	for file := range Files(name, "opencl/absent.h", "../go.mod") {
		if regexp.MustCompile(`hip|half|nvptx|absent|go.mod`).MatchString(file) {
			t.Errorf("%s is written", file)
		}
	}
	if name, ok := Header("cublas_v2.h"); ok {
		t.Errorf("cuBLAS is %s", name)
	}
}
