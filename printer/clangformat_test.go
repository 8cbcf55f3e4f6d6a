package printer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernport/kernport/printer"
)

func TestParseStyle(t *testing.T) {
	for text, same := range map[string]string{
		"# nothing\nSortIncludes: false\nIncludeCategories:\n  - Regex: '.*'\n":                 "",
		"IndentWidth: 3\n---\nLanguage: Java\nIndentWidth: 8\n---\nLanguage: Cpp\nUseTab: true": "{IndentWidth: 3, UseTab: Always}",
		"BasedOnStyle: google": "{PointerAlignment: Left, IndentCaseLabels: true}",
		"{BreakBeforeBraces: Custom, BraceWrapping: {AfterFunction: true, AfterEnum: false}}": "BreakBeforeBraces: WebKit",
	} {
		if styled(t, text) != styled(t, same) {
			t.Errorf("%q is not the same as %q", text, same)
		}
	}
	for text, want := range map[string]string{
		"BasedOnStyle: Mine": `BasedOnStyle is "Mine": give one of chromium,`,
		"IndentWidth: -1":    "IndentWidth is -1: give 1 to 32",
		"ColumnLimit: wide":  "line 1",
		"{":                  "yaml",
	} {
		if _, err := printer.ParseStyle(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestFindStyle(t *testing.T) {
	root := t.TempDir()
	for path, text := range map[string]string{
		".clang-format":          "IndentWidth: 3",
		"own/_clang-format":      "ColumnLimit: 60",
		"inherits/.clang-format": "{BasedOnStyle: InheritParentConfig, ColumnLimit: 60}",
	} {
		path = filepath.Join(root, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"far/below/k.cu": "IndentWidth: 3",
		"own/k.cu":       "ColumnLimit: 60",
		"inherits/k.cu":  "{IndentWidth: 3, ColumnLimit: 60}",
	} {
		if got, err := printer.FindStyle(filepath.Join(root, path)); err != nil || got != styled(t, want).Style {
			t.Errorf("%s: got %+v, %v; want %s", path, got, err, want)
		}
	}
}
