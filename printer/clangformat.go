package printer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kernport/kernport/internal/front/charset"
)

const allman = beforeFunction | beforeClass | beforeEnum | beforeNamespace | beforeLinkage | beforeControl | beforeElse | beforeCatch

// The values of clang-format's keys, in lower case.
var (
	baseStyles = map[string]Style{
		"llvm":      {},
		"google":    {pointers: left, indentCases: true},
		"chromium":  {pointers: left, indentCases: true},
		"mozilla":   {pointers: left, indentCases: true, continuation: 2, wraps: braceStyles["mozilla"]},
		"webkit":    {pointers: left, indent: 4, limit: noLimit, wraps: beforeFunction},
		"microsoft": {indent: 4, tabWidth: 4, limit: 120, wraps: allman},
		"gnu":       {limit: 79, wraps: braceStyles["gnu"]},
	}
	braceStyles = map[string]wrapping{
		"attach":      0,
		"linux":       beforeFunction | beforeClass | beforeNamespace,
		"mozilla":     beforeFunction | beforeClass | beforeEnum | beforeLinkage,
		"stroustrup":  beforeFunction | beforeElse | beforeCatch,
		"webkit":      beforeFunction,
		"allman":      allman,
		"gnu":         allman | beforeWhile | bracesIndented,
		"whitesmiths": allman | beforeWhile | bracesWithBody,
	}
	customBraces = map[string]wrapping{
		"AfterFunction": beforeFunction, "AfterClass": beforeClass, "AfterEnum": beforeEnum,
		"AfterNamespace": beforeNamespace, "AfterExternBlock": beforeLinkage, "AfterControlStatement": beforeControl,
		"BeforeElse": beforeElse, "BeforeCatch": beforeCatch, "BeforeWhile": beforeWhile, "IndentBraces": bracesIndented,
	}
	tabUses = map[string]bool{
		"never": false, "false": false,
		"always": true, "true": true, "forindentation": true, "forcontinuationandindentation": true, "alignwithspaces": true,
	}
	alignments = map[string]alignment{"right": right, "left": left, "middle": middle}
)

// options is one document of a .clang-format file. Keys that are not here are ignored.
type options struct {
	Language                string            `yaml:"Language"`
	BasedOnStyle            string            `yaml:"BasedOnStyle"`
	IndentWidth             *int32            `yaml:"IndentWidth"`
	TabWidth                *int              `yaml:"TabWidth"`
	ContinuationIndentWidth *int              `yaml:"ContinuationIndentWidth"`
	ColumnLimit             *int              `yaml:"ColumnLimit"`
	IndentCaseLabels        *bool             `yaml:"IndentCaseLabels"`
	UseTab                  string            `yaml:"UseTab"`
	BreakBeforeBraces       string            `yaml:"BreakBeforeBraces"`
	BraceWrapping           map[string]string `yaml:"BraceWrapping"`
	PointerAlignment        string            `yaml:"PointerAlignment"`
}

// ParseStyle reads the text of a .clang-format file, such as "{BasedOnStyle: Google, IndentWidth: 4}".
//
// It obeys BasedOnStyle, IndentWidth, ContinuationIndentWidth, IndentCaseLabels, TabWidth,
// UseTab, ColumnLimit, BreakBeforeBraces, BraceWrapping and PointerAlignment, and ignores other keys.
func ParseStyle(text string) (Style, error) {
	return parseStyle([]byte(text), func() (Style, error) { return Style{}, nil })
}

// FindStyle returns the style for a source file: that of the .clang-format or
// _clang-format nearest above it, or the zero Style if there is none.
func FindStyle(path string) (Style, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Style{}, err
	}
	for dir := filepath.Dir(path); dir != path; dir, path = filepath.Dir(dir), dir {
		for _, name := range []string{".clang-format", "_clang-format"} {
			file := filepath.Join(dir, name)
			if info, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
				continue
			}
			text, err := os.ReadFile(file)
			if err != nil {
				return Style{}, err
			}
			text = charset.Text(text)
			style, err := parseStyle(text, func() (Style, error) { return FindStyle(dir) })
			if err = cmp.Or(charset.Check(text), err); err != nil {
				return Style{}, fmt.Errorf("%s: %w", file, err)
			}
			return style, nil
		}
	}
	return Style{}, nil
}

func parseStyle(text []byte, parent func() (Style, error)) (style Style, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var o options
		if err := decoder.Decode(&o); errors.Is(err, io.EOF) {
			return style, nil
		} else if err != nil {
			return Style{}, err
		}
		if o.Language != "" && o.Language != "Cpp" {
			continue
		}
		if strings.EqualFold(o.BasedOnStyle, "InheritParentConfig") {
			style, err = parent()
		} else {
			err = choose(&style, "BasedOnStyle", o.BasedOnStyle, baseStyles)
		}
		if err := errors.Join(err, o.apply(&style)); err != nil {
			return Style{}, err
		}
	}
}

func (o options) apply(s *Style) error {
	if o.IndentCaseLabels != nil {
		s.indentCases = *o.IndentCaseLabels
	}
	if strings.EqualFold(o.BreakBeforeBraces, "Custom") {
		o.BreakBeforeBraces = ""
		for key, setting := range o.BraceWrapping {
			if s.wraps &^= customBraces[key]; strings.EqualFold(setting, "true") || setting == "Always" {
				s.wraps |= customBraces[key]
			}
		}
	}
	if o.ColumnLimit != nil && *o.ColumnLimit == 0 {
		s.limit, o.ColumnLimit = noLimit, nil
	}
	const widest, longest = 32, 10000
	return errors.Join(
		measure(&s.indent, "IndentWidth", o.IndentWidth, widest),
		measure(&s.tabWidth, "TabWidth", o.TabWidth, widest),
		measure(&s.continuation, "ContinuationIndentWidth", o.ContinuationIndentWidth, widest),
		measure(&s.limit, "ColumnLimit", o.ColumnLimit, longest),
		choose(&s.tabs, "UseTab", o.UseTab, tabUses),
		choose(&s.wraps, "BreakBeforeBraces", o.BreakBeforeBraces, braceStyles),
		choose(&s.pointers, "PointerAlignment", o.PointerAlignment, alignments),
	)
}

func measure[N int | int32](field *N, key string, given *N, most N) error {
	if given == nil {
		return nil
	}
	if *given < 1 || *given > most {
		return fmt.Errorf("%s is %d: give 1 to %d", key, *given, most)
	}
	*field = *given
	return nil
}

func choose[T any](field *T, key, given string, values map[string]T) error {
	if given == "" {
		return nil
	}
	chosen, known := values[strings.ToLower(given)]
	if !known {
		return fmt.Errorf("%s is %q: give one of %s", key, given, strings.Join(slices.Sorted(maps.Keys(values)), ", "))
	}
	*field = chosen
	return nil
}
