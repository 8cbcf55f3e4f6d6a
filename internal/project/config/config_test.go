package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/project/config"
)

func TestVersion1StillOpens(t *testing.T) {
	folder := filepath.Join("testdata", "version1")
	got, err := config.Read(filepath.Join(folder, config.Name))
	want := config.File{
		Version: 1, To: "hip", HIPVersion: "6.2", CUDAVersion: "12.0", WarpSize: int64(32), Strict: true,
		IncludeDirs: []string{filepath.Join(folder, "include")}, Defines: []string{"USE_GPU=1"}, KeepNames: true,
		Include: []string{"src/", "include/"}, Exclude: []string{"src/third_party/"},
		OffloadArch: map[string][]string{"hip": {"gfx90a", "gfx1100"}, "cuda": {"sm_80"}},
		Names:       map[string]map[string]string{"hip": {"myCudaPool": "my::HipPool"}},
		Diagnostics: config.Levels{"warp-width": "off", "stale-name": "error"}, Folder: folder,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"to = \"hip\"\nto = ":                "kernport.toml:2:",
		"\nkeepnames = true":                 "kernport.toml:2:1: there is no setting `keepnames`",
		"strict = \"yes\"":                   "kernport.toml:1:10: this setting takes no string",
		"version = 2\n[future]":              "upgrade kernport",
		"to = \"sycl\"":                      "`to` must be",
		"warp-size = 64":                     "`warp-size` must be",
		"hip-version = \"new\"":              "new",
		"exclude = [\"[\"]":                  "is not a pattern",
		"offload-arch.amd = []":              "`offload-arch.amd` must be",
		"names.amd.a = \"b\"":                "[names.amd] must be",
		"names.hip.a = \"b; c\"":             "maps a name to a name",
		"diagnostics.wrap-width = \"off\"":   "there is no diagnostic `wrap-width`",
		"diagnostics.warp-width = \"quiet\"": "must be off, warning or error",
		"diagnostics.conflict = \"off\"":     "cannot be changed",
	} {
		path := filepath.Join(t.TempDir(), config.Name)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := config.Read(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
